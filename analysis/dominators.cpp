#include "analysis/dominators.h"

#include <ranges>

namespace brisk {

Dominators::Dominators(const Function& function)
    : graph_(controlFlowOf(function)), tree_(graph_), blocks_(function.blockCount()) {
  for (Block* block : function.blocks())
    blocks_[block->id()] = block;
  order_ = blocksOf(tree_.order());
}

std::vector<Block*> Dominators::preorder() const {
  std::vector<Block*> visited;
  std::vector<unsigned> pending{0};
  while (!pending.empty()) {
    const NodeList& below = tree_.children(pending.back());
    visited.push_back(blocks_[pending.back()]);
    pending.pop_back();
    pending.append_range(std::views::reverse(below));
  }
  return visited;
}

Block* Dominators::parent(const Block* block) const {
  const unsigned id = tree_.parent(block->id());
  return id == noNode ? nullptr : blocks_[id];
}

bool Dominators::dominates(const Value* value, const Instruction* position) const {
  const auto* definition = value->as<Instruction>();
  if (definition == nullptr)
    return true;
  if (definition->block() != position->block())
    return dominates(definition->block(), position->block());
  for (const Instruction* earlier = position->previous(); earlier != nullptr;
       earlier = earlier->previous())
    if (earlier == definition)
      return true;
  return false;
}

std::vector<Block*> Dominators::blocksOf(std::span<const unsigned> ids) const {
  std::vector<Block*> found;
  found.reserve(ids.size());
  for (const unsigned id : ids)
    found.push_back(blocks_[id]);
  return found;
}

} // namespace brisk
