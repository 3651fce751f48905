#include "backend/select/seeds.h"

#include "backend/homes/schedule.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// Calls `vote` with each value that the node would like in a register, and the cycles saved.
void forEachWish(const ByteFunction& function, const Node& node, auto&& vote) {
  const auto voteForIndices = [&](NodeId value, double cycles) {
    vote(X, value, cycles);
    vote(Y, value, cycles);
  };
  if (node.isAttached())
    return;
  if (node.isAccess() && node.addressing != Addressing::Direct) {
    const Node& index = function[node.address()[0]];
    const NodeId value = index.isFolded ? index.operands[0] : node.address()[0];
    vote(Y, value, 3);
    if (node.takesEitherIndex())
      vote(X, value, 3);
  }
  if (smallStepOf(node) && !node.isFolded) {
    voteForIndices(node.operands[0], 3);
  } else if (node.op == ByteOp::Compare || node.op == ByteOp::IfSign) {
    voteForIndices(node.operands[0], 2.5);
    vote(A, node.operands[0], 2);
  } else if (node.op == ByteOp::Store || node.op == ByteOp::Copy) {
    vote(A, node.operands[0], 2);
    voteForIndices(node.operands[0], node.addressing == Addressing::Direct ? 1.5 : 0.5);
  } else if (node.isPure() && !node.isFolded) {
    for (const NodeId operand :
         std::span(node.operands).first(node.operands.size() - (node.takesCarry() ? 1 : 0)))
      if (!function[operand].isImmediate()) {
        vote(A, operand, 3);
        voteForIndices(operand, 0.5);
      }
  }
  for (const NodeId operand : node.operands)
    if (function[operand].isFolded)
      forEachWish(function, function[operand], vote);
}

/// `noNode` and the values with the most votes.
std::vector<NodeId> favourites(const std::map<NodeId, double>& votes, unsigned count) {
  std::vector<NodeId> values;
  values.reserve(votes.size() + 1);
  for (const auto& [value, cycles] : votes)
    values.push_back(value);
  std::ranges::stable_sort(values, std::greater(), [&](NodeId value) { return votes.at(value); });
  values.resize(std::min<std::size_t>(values.size(), count));
  values.push_back(noNode);
  return values;
}

std::vector<CpuState> combinations(const std::array<std::vector<NodeId>, 3>& options,
                                   auto&& isUnsaved) {
  std::vector<CpuState> states;
  for (const NodeId a : options[A])
    for (const NodeId x : options[X])
      for (const NodeId y : options[Y]) {
        if ((a != noNode && (a == x || a == y)) || (x != noNode && x == y))
          continue;
        CpuState& state = states.emplace_back();
        for (const auto& [reg, value] : {std::pair(A, a), {X, x}, {Y, y}})
          state.hold(reg, value, value != noNode && isUnsaved(value));
      }
  return states;
}

/// A phi that the loop's first sum or rotation takes as its carry, or `noNode`.
NodeId carriedRound(const ByteFunction& function, BlockId header) {
  const ByteBlock& block = function.blocks[header];
  const auto first =
      std::ranges::find_if(block.nodes, [&](NodeId id) { return function[id].takesCarry(); });
  if (first == block.nodes.end())
    return noNode;
  const NodeId carry = function[*first].operands.back();
  return std::ranges::contains(block.phis, carry) ? carry : noNode;
}

} // namespace

std::vector<CpuState> loopSeeds(const ByteFunction& function, const Liveness& liveness,
                                const NaturalLoop& loop, unsigned breadth) {
  const BlockId header = loop.nodes[0];
  std::map<SymbolOffset, NodeId> onEntry; // A vote for any value counts for its web's value here.
  for (const auto* values : {&liveness.liveIn(header), &function.blocks[header].phis})
    for (const NodeId value : *values)
      onEntry[function[value].home.value()] = value;

  std::array<std::map<NodeId, double>, 3> votes;
  for (const BlockId block : loop.nodes)
    for (const NodeId id : function.blocks[block].nodes)
      forEachWish(function, function[id], [&](Register reg, NodeId value, double cycles) {
        const double weight = cycles * function.blocks[block].frequency;
        if (function[value].isImmediate())
          votes[reg][value] += weight / 2;
        else if (const auto& home = function[value].home; home && onEntry.contains(*home))
          votes[reg][onEntry[*home]] +=
              function[onEntry[*home]].block == header ? weight : weight / 2;
      });
  std::vector<CpuState> seeds =
      combinations({favourites(votes[A], (breadth + 1) / 2), favourites(votes[X], breadth),
                    favourites(votes[Y], breadth)},
                   [&](NodeId value) { return function[value].block == header; });
  if (const NodeId carry = carriedRound(function, header); carry != noNode)
    for (CpuState seed : std::vector(seeds)) {
      seed.holdCarry(carry, true);
      seeds.push_back(seed);
    }
  return seeds;
}

std::vector<CpuState> entrySeeds(const ByteFunction& function, const Liveness& liveness,
                                 unsigned breadth) {
  CpuState fixed;
  std::vector<NodeId> free;
  for (const NodeId parameter : function.blocks[0].phis) {
    if (const std::optional<Register> reg = function[parameter].reg)
      fixed.hold(*reg, parameter, true);
    else
      free.push_back(parameter);
  }
  if (free.empty())
    return {fixed};
  // Those that are done with soonest are the likeliest never to need a home.
  std::ranges::stable_sort(free, {}, [&](NodeId parameter) {
    return liveness.rangeOf(parameter).segments().back().end;
  });
  free.resize(std::min<std::size_t>(free.size(), breadth));
  free.push_back(noNode);
  return combinations({free, free, free}, [](NodeId) { return true; });
}

std::vector<std::vector<NodeId>> wishedConstants(const ByteFunction& function,
                                                 const LoopForest& loops) {
  std::vector<std::vector<NodeId>> ofBlocks(function.blocks.size());
  std::vector<std::vector<NodeId>> ofLoops(loops.loops.size());
  const auto tidy = [](std::vector<NodeId>& values) {
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
  };
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    for (const NodeId id : function.blocks[block].nodes)
      forEachWish(function, function[id], [&](Register, NodeId value, double) {
        if (function[value].isImmediate())
          ofBlocks[block].push_back(value);
      });
    if (const unsigned loop = loops.innermost[block]; loop != noNode)
      ofLoops[loop].append_range(ofBlocks[block]);
  }
  std::ranges::for_each(ofLoops, tidy);
  constexpr std::size_t mostPerLoop = 32;
  for (BlockId block = 0; block < function.blocks.size(); ++block) {
    if (const unsigned loop = loops.innermost[block]; loop != noNode)
      std::copy_n(ofLoops[loop].begin(), std::min(ofLoops[loop].size(), mostPerLoop),
                  std::back_inserter(ofBlocks[block]));
    tidy(ofBlocks[block]);
  }
  return ofBlocks;
}

} // namespace brisk::codegen
