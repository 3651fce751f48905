/// Dominance between a function's blocks. Valid until its control flow changes.
#pragma once

#include "ir/control_flow.h"

namespace brisk {

class Dominators {
public:
  explicit Dominators(const Function& function);

  /// The reachable blocks in reverse postorder.
  [[nodiscard]] const std::vector<Block*>& order() const { return order_; }
  /// The reachable blocks, each directly followed by all those that it dominates.
  [[nodiscard]] std::vector<Block*> preorder() const;
  [[nodiscard]] bool isReachable(const Block* block) const {
    return tree_.isReachable(block->id());
  }
  /// The immediate dominator; null for the entry.
  [[nodiscard]] Block* parent(const Block* block) const;
  [[nodiscard]] bool dominates(const Block* a, const Block* b) const {
    return tree_.dominates(a->id(), b->id());
  }
  /// Whether `value` is available just before `position`.
  [[nodiscard]] bool dominates(const Value* value, const Instruction* position) const;
  [[nodiscard]] Block* commonDominator(const Block* a, const Block* b) const {
    return blocks_[tree_.commonDominator(a->id(), b->id())];
  }

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const DominatorTree& tree() const { return tree_; }
  [[nodiscard]] std::vector<Block*> blocksOf(std::span<const unsigned> ids) const;

private:
  Graph graph_;
  DominatorTree tree_;
  std::vector<Block*> blocks_; ///< By id.
  std::vector<Block*> order_;
};

} // namespace brisk
