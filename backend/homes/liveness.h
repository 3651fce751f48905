/// Where each value of a scheduled function is live. A node at position p reads at p and
/// defines at p + 1, so a result may take the home of an operand that dies there.
#pragma once

#include "backend/bytes/byte_ir.h"

namespace brisk::codegen {

class Liveness {
public:
  explicit Liveness(const ByteFunction& function);

  [[nodiscard]] const LiveRange& rangeOf(NodeId value) const { return ranges_[value]; }
  [[nodiscard]] unsigned positionOf(NodeId node) const { return positions_[node]; }
  [[nodiscard]] NodeId nodeAt(unsigned position) const { return nodes_[position / 2]; }
  /// Every phi and node, in order of position.
  [[nodiscard]] const std::vector<NodeId>& nodes() const { return nodes_; }
  /// The reachable blocks in reverse postorder.
  [[nodiscard]] const std::vector<BlockId>& order() const { return order_; }
  /// Sorted. A block's own phis are not live into it; their inputs are live out of predecessors.
  [[nodiscard]] const std::vector<NodeId>& liveIn(BlockId block) const { return blocks_[block].in; }
  [[nodiscard]] const std::vector<NodeId>& liveOut(BlockId block) const {
    return blocks_[block].out;
  }

private:
  struct BlockSpan {
    unsigned start = 0, end = 0;
    std::vector<NodeId> in, out;
    NodeId tracing = noNode; ///< The value that `liveUntil` is about.
    unsigned liveUntil = 0;
  };
  struct Need {
    BlockId block;
    unsigned until; ///< `noNode` for beyond the block's end.
  };

  void trace(const ByteFunction& function, NodeId value, std::vector<Need> needs);

  std::vector<BlockId> order_;
  std::vector<BlockSpan> blocks_;
  std::vector<NodeId> nodes_;
  std::vector<unsigned> positions_;
  std::vector<LiveRange> ranges_;
};

/// Whether the 6502 can do the node's work on its first operand in memory.
bool worksInPlace(const Node& node);

} // namespace brisk::codegen
