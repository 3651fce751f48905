#include "backend/finish/flow.h"

#include "analysis/attributes/calls/library.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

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
      std::ranges::mismatch(std::views::reverse(a), std::views::reverse(b),
                            [](const auto& x, const auto& y) { return x.doesSameAs(y); });
  const bool splitsASkip = (differing.in1 != a.rend() && differing.in1->mode == Mode::Relative) ||
                           (differing.in2 != b.rend() && differing.in2->mode == Mode::Relative);
  return differing.in1 - a.rbegin() - (splitsASkip && differing.in1 != a.rbegin() ? 1 : 0);
}

void shareEndings(MachineFunction& function, double bytePrice) {
  std::vector<MachineBlock>& blocks = function.blocks;
  std::map<unsigned, std::vector<unsigned>> byTarget;
  for (const unsigned id : reversePostorder(function.controlFlow()))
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

void exposeSkips(MachineFunction& function, const Program& program) {
  // The jump back takes three bytes, and may put other branches out of reach.
  const double leastSaving = 12 * program.bytePrice();
  std::vector<MachineBlock>& blocks = function.blocks;
  for (unsigned id = 0; id < blocks.size(); ++id) {
    MachineBlock& block = blocks[id];
    const auto endOfSkipped = [](auto skip) { return skip + 2 + skip->operand.offset; };
    const auto savedCycles = [&](Code::iterator skip) {
      const bool leadsToJump = endOfSkipped(skip) == block.code.end() && block.taken == noNode;
      return std::max(leadsToJump ? 1 : 0.0F, 1 - 5 * skip->fallChance);
    };
    auto skip = block.code.begin();
    while (skip != block.code.end() &&
           (skip->mode != Mode::Relative || block.frequency * savedCycles(skip) < leastSaving))
      ++skip;
    if (skip == block.code.end() || !program.mayAddBytesAt(block.frequency))
      continue;

    const auto restId = static_cast<unsigned>(blocks.size());
    MachineBlock rest = block;
    rest.code.assign(endOfSkipped(skip), block.code.end());
    MachineBlock skipped{.code = Code(skip + 1, endOfSkipped(skip)),
                         .next = restId,
                         .frequency = block.frequency * skip->fallChance,
                         .name = "rare"};
    block = {.code = Code(block.code.begin(), skip),
             .branch = skip->mnemonic,
             .taken = restId,
             .next = restId + 1,
             .frequency = block.frequency,
             .takenChance = 1 - skip->fallChance,
             .name = block.name};
    blocks.push_back(std::move(rest));
    blocks.push_back(std::move(skipped));
  }
  bypassEmptyBlocks(blocks);
}

void tidyFlow(MachineFunction& function, const Symbols& symbols, double bytePrice) {
  std::vector<MachineBlock>& blocks = function.blocks;
  const Function& source = *function.source;
  const bool setsJump = facts::callsSetjmp(source);
  // The program's own code may move the return address that it inherits, or rewrite it.
  const auto mayJumpTo = [&](SymbolOffset callee) {
    const bool isRuntime = callee.symbol != SymbolId::None &&
                           callee.symbol != function.trampoline &&
                           symbols[callee.symbol].global == nullptr;
    return !source.has(Trait::Assembly) && !symbols.is(callee, SymbolKind::Assembly) &&
           (isRuntime || !setsJump);
  };
  bypassEmptyBlocks(blocks);
  for (MachineBlock& block : blocks) {
    Code& code = block.code;
    if (block.taken == noNode && block.next != noNode && onlyReturns(blocks[block.next]))
      code.push_back(blocks[std::exchange(block.next, noNode)].code[0]);
    if (code.size() >= 2 && code.back().mnemonic == Mnemonic::Rts &&
        code[code.size() - 2].mnemonic == Mnemonic::Jsr &&
        mayJumpTo(code[code.size() - 2].operand)) {
      code.pop_back();
      code.back().mnemonic = Mnemonic::Jmp;
    }
  }
  shareEndings(function, bytePrice);
  bypassEmptyBlocks(blocks);
}

} // namespace brisk::codegen
