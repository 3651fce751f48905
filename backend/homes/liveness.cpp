#include "backend/homes/liveness.h"

#include <algorithm>

namespace brisk::codegen {

bool worksInPlace(const Node& node) {
  if (node.op == ByteOp::Add)
    return node.operands[1] == 255 || node.operands[1] == (node.operands[2] == 0 ? 1 : 0);
  return node.op >= ByteOp::RotateLeft && node.op <= ByteOp::DecrementIfZero;
}

Liveness::Liveness(const ByteFunction& function)
    : order_(reversePostorder(function.controlFlow())), blocks_(function.blocks.size()),
      positions_(function.nodeCount()), ranges_(function.nodeCount()) {
  std::vector<std::vector<Need>> needs(function.nodeCount());
  for (const BlockId id : order_) {
    const ByteBlock& block = function.blocks[id];
    blocks_[id].start = 2 * nodes_.size();
    for (const NodeId phi : block.phis) {
      nodes_.push_back(phi);
      for (std::size_t index = 0; index < function[phi].operands.size(); ++index)
        needs[function[phi].operands[index]].push_back({block.predecessors[index], noNode});
    }
    for (const NodeId node : block.nodes) {
      const unsigned position = positions_[node] = 2 * nodes_.size();
      nodes_.push_back(node);
      // Work in place fills the result's home before it reads the other operands.
      const bool readsLate = worksInPlace(function[node]);
      function.forEachInput(node, [&](NodeId input) {
        const bool isLate = readsLate && std::ranges::count(function[node].operands, input) >
                                             (input == function[node].operands[0] ? 1 : 0);
        const bool isHidden = readsLate && !std::ranges::contains(function[node].operands, input);
        needs[input].push_back({id, position + (isLate || isHidden ? 2 : 1)});
      });
    }
    blocks_[id].end = 2 * nodes_.size();
  }

  std::vector<NodeId> values = nodes_;
  std::ranges::sort(values);
  for (const NodeId value : values)
    if (function[value].hasValue())
      trace(function, value, std::move(needs[value]));
}

void Liveness::trace(const ByteFunction& function, NodeId value, std::vector<Need> needs) {
  const Node& node = function[value];
  const bool isDefinedOnEntry = node.op == ByteOp::Phi || node.op == ByteOp::Parameter;
  const unsigned definition = isDefinedOnEntry ? blocks_[node.block].start : positions_[value] + 1;
  needs.push_back({node.block, definition + 1});

  std::vector<BlockId> reached;
  while (!needs.empty()) {
    const Need need = needs.back();
    needs.pop_back();
    BlockSpan& span = blocks_[need.block];
    if (span.tracing != value) {
      span.tracing = value;
      span.liveUntil = 0;
      reached.push_back(need.block);
      if (need.block != node.block) {
        span.in.push_back(value);
        for (const BlockId predecessor : function.blocks[need.block].predecessors)
          needs.push_back({predecessor, noNode});
      }
    }
    if (need.until == noNode && (span.out.empty() || span.out.back() != value))
      span.out.push_back(value);
    span.liveUntil = std::max(span.liveUntil, std::min(need.until, span.end));
  }

  std::ranges::sort(reached, {}, [&](BlockId block) { return blocks_[block].start; });
  for (const BlockId block : reached)
    ranges_[value].append({block == node.block ? definition : blocks_[block].start,
                           blocks_[block].liveUntil, function.original(value)});
}

} // namespace brisk::codegen
