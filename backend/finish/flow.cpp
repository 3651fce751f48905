#include "backend/finish/flow.h"

#include <algorithm>
#include <numeric>

namespace brisk::codegen {

namespace {

Graph controlFlowOf(const MachineFunction& function) {
  Graph graph;
  for (const MachineBlock& block : function.blocks) {
    std::vector<unsigned>& successors = graph.emplace_back(block.table);
    // The likelier way is listed last, which puts it next in reverse postorder.
    const bool isMostlyTaken = block.takenChance > 0.5;
    for (const unsigned target :
         {isMostlyTaken ? block.next : block.taken, isMostlyTaken ? block.taken : block.next})
      if (target != noNode)
        successors.push_back(target);
  }
  return graph;
}

bool onlyReturns(const MachineBlock& block) {
  return block.code.size() == 1 && block.code[0].mnemonic == Mnemonic::Rts;
}

void bypassEmptyBlocks(std::vector<MachineBlock>& blocks) {
  const auto bypass = [&](unsigned& target) {
    for (std::size_t hops = 0; target != noNode && hops < blocks.size(); ++hops) {
      const MachineBlock& block = blocks[target];
      if (!block.code.empty() || block.taken != noNode || block.next == noNode)
        break;
      target = block.next;
    }
  };
  for (MachineBlock& block : blocks) {
    bypass(block.taken);
    bypass(block.next);
    std::ranges::for_each(block.table, bypass);
    if (block.taken == block.next)
      block.taken = noNode;
  }
}

/// How many instructions the two end with in common. A skip stays with what it skips.
std::size_t commonEnding(const Code& a, const Code& b) {
  const auto differing =
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend(),
                    [](const auto& x, const auto& y) { return x.doesSameAs(y); });
  const bool splitsASkip =
      (differing.first != a.rend() && differing.first->mode == Mode::Relative) ||
      (differing.second != b.rend() && differing.second->mode == Mode::Relative);
  return differing.first - a.rbegin() - (splitsASkip && differing.first != a.rbegin() ? 1 : 0);
}

void shareEndings(MachineFunction& function, double bytePrice) {
  std::vector<MachineBlock>& blocks = function.blocks;
  std::map<unsigned, std::vector<unsigned>> byTarget;
  for (const unsigned id : reversePostorder(controlFlowOf(function)))
    if (blocks[id].taken == noNode && blocks[id].table.empty())
      byTarget[blocks[id].next].push_back(id);

  constexpr std::size_t mostRivals = 48;
  for (auto& [target, group] : byTarget) {
    std::ranges::stable_sort(group, std::greater(),
                             [&](unsigned id) { return blocks[id].frequency; });
    std::vector<unsigned> keepers;
    for (const unsigned id : group) {
      const auto lengthWith = [&](unsigned other) {
        return commonEnding(blocks[id].code, blocks[other].code);
      };
      const auto keeper = std::ranges::max_element(keepers, {}, lengthWith);
      const std::size_t length = keeper == keepers.end() ? 0 : lengthWith(*keeper);
      int saved = target == noNode && length < blocks[id].code.size() ? -3 : 0;
      for (const MachineInstruction& instruction : std::span(blocks[id].code).last(length))
        saved += static_cast<int>(sizeOf(shortestMode(instruction, true)));
      const double lostCycles = target == noNode ? 3 * blocks[id].frequency : 0;
      if (saved * bytePrice <= lostCycles) {
        if (keepers.size() < mostRivals)
          keepers.push_back(id);
        continue;
      }
      if (Code& code = blocks[*keeper].code; code.size() > length || *keeper == 0) {
        const unsigned whole = std::exchange(*keeper, blocks.size());
        MachineBlock ending{Code(code.end() - length, code.end()), {}, noNode, target};
        ending.frequency = blocks[whole].frequency;
        code.resize(code.size() - length);
        blocks[whole].next = *keeper;
        blocks.push_back(std::move(ending));
      }
      blocks[id].code.resize(blocks[id].code.size() - length);
      blocks[id].next = *keeper;
      blocks[*keeper].frequency += blocks[id].frequency;
    }
  }
}

} // namespace

void tidyFlow(MachineFunction& function, double bytePrice) {
  std::vector<MachineBlock>& blocks = function.blocks;
  bypassEmptyBlocks(blocks);
  for (MachineBlock& block : blocks) {
    Code& code = block.code;
    if (block.taken == noNode && block.next != noNode && onlyReturns(blocks[block.next]))
      code.push_back(blocks[std::exchange(block.next, noNode)].code[0]);
    if (code.size() >= 2 && code.back().mnemonic == Mnemonic::Rts &&
        code[code.size() - 2].mnemonic == Mnemonic::Jsr) {
      code.pop_back();
      code.back().mnemonic = Mnemonic::Jmp;
    }
  }
  shareEndings(function, bytePrice);
  bypassEmptyBlocks(blocks);
}

/// Joins blocks into chains along edges, those that save the most first.
std::vector<unsigned> layOut(const MachineFunction& function) {
  const std::vector<MachineBlock>& blocks = function.blocks;
  const std::vector<unsigned> order = reversePostorder(controlFlowOf(function));
  std::vector<unsigned> rank(blocks.size());
  for (unsigned index = 0; index < order.size(); ++index)
    rank[order[index]] = index;

  struct Link {
    unsigned from, to;
    double saving;
  };
  std::vector<Link> links;
  for (const unsigned id : order) {
    const MachineBlock& block = blocks[id];
    if (block.taken == noNode) {
      if (block.next != noNode)
        links.push_back({id, block.next, 3 * block.frequency});
      continue;
    }
    // Falling through saves a cycle, and spares the rarer way a jump. A loop's branch back stays.
    const double rarer = std::min(block.takenChance, 1 - block.takenChance);
    for (const auto& [target, chance] :
         {std::pair(block.next, 1 - block.takenChance), {block.taken, block.takenChance}})
      if (rank[target] > rank[id])
        links.push_back({id, target, block.frequency * (chance + 2 * rarer)});
  }
  std::ranges::stable_sort(links, std::greater(), &Link::saving);

  std::vector<unsigned> following(blocks.size(), noNode);
  std::vector<char> hasLeader(blocks.size());
  std::vector<unsigned> otherEnd(blocks.size()); // Of the chain, for a block at one of its ends.
  std::iota(otherEnd.begin(), otherEnd.end(), 0);
  for (const Link& link : links) {
    if (following[link.from] != noNode || hasLeader[link.to] != 0 || link.to == 0 ||
        otherEnd[link.from] == link.to)
      continue;
    following[link.from] = link.to;
    hasLeader[link.to] = 1;
    const unsigned head = otherEnd[link.from];
    const unsigned tail = otherEnd[link.to];
    otherEnd[head] = tail;
    otherEnd[tail] = head;
  }

  std::vector<unsigned> layout;
  for (const unsigned head : order)
    for (unsigned id = hasLeader[head] == 0 ? head : noNode; id != noNode; id = following[id])
      layout.push_back(id);
  return layout;
}

} // namespace brisk::codegen
