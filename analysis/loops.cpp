#include "analysis/loops.h"

#include <algorithm>

namespace brisk {

bool Loop::contains(const Block* block) const {
  return std::ranges::binary_search(sortedIds_, block->id());
}

bool Loop::isInvariant(const Value* value) const {
  const auto* instruction = value->as<Instruction>();
  return instruction == nullptr || !contains(instruction->block());
}

Block* Loop::onlyPredecessor(bool inside) const {
  Block* found = nullptr;
  for (Block* predecessor : header()->predecessors()) {
    if (contains(predecessor) != inside)
      continue;
    if (found != nullptr)
      return nullptr;
    found = predecessor;
  }
  return found;
}

Block* Loop::preheader() const {
  Block* outside = onlyPredecessor(false);
  return outside != nullptr && outside->terminator()->op() == Op::Jump ? outside : nullptr;
}

Block* Loop::latch() const { return onlyPredecessor(true); }

std::vector<Edge> Loop::exits() const {
  std::vector<Edge> edges;
  for (Block* block : blocks_)
    for (Block* successor : block->successors())
      if (!contains(successor))
        edges.push_back({block, successor});
  return edges;
}

Loops::Loops(const Dominators& dominators) {
  const LoopForest forest = findNaturalLoops(dominators.graph(), dominators.tree());
  loops_.resize(forest.loops.size());
  for (std::size_t index = 0; index < loops_.size(); ++index) {
    const NaturalLoop& found = forest.loops[index];
    Loop& loop = loops_[index];
    loop.blocks_ = dominators.blocksOf(found.nodes);
    loop.sortedIds_ = found.nodes;
    std::ranges::sort(loop.sortedIds_);
    if (found.parent != noNode) {
      loop.parent_ = &loops_[found.parent];
      loops_[found.parent].children_.push_back(&loop);
    }
  }
  for (const Block* block : dominators.order())
    if (const unsigned index = forest.innermost[block->id()]; index != noNode)
      innermost_[block] = &loops_[index];
}

bool containsCall(const Loop& loop) {
  return std::ranges::any_of(instructionsOf(loop),
                             [](const Instruction* each) { return each->op() == Op::Call; });
}

bool isUsedOutside(const Instruction& value, const Loop& loop) {
  return std::ranges::any_of(
      value.uses(), [&](Use use) { return !loop.contains(use.user->as<Instruction>()->block()); });
}

std::vector<Instruction*> instructionsOf(const Loop& loop) {
  std::vector<Instruction*> instructions;
  for (const Block* block : loop.blocks())
    for (Instruction& instruction : *block)
      instructions.push_back(&instruction);
  return instructions;
}

std::optional<ExitTest> testOf(const Instruction& exit, const Loop& loop) {
  auto* test = exit.op() == Op::Branch ? exit.operand(0)->as<Instruction>() : nullptr;
  if (test == nullptr || !isComparison(test->op()))
    return std::nullopt;
  return ExitTest{test, loop.contains(exit.blocks()[0]) ? test->op() : inverted(test->op()),
                  test->operand(0), test->operand(1)};
}

SourceLocation locationOf(const Loop& loop) {
  const auto leaves = [&](const Block* next) {
    return next == loop.header() || !loop.contains(next);
  };
  SourceLocation earliest;
  for (const Block* block : loop.blocks()) {
    const SourceLocation where = block->terminator()->location;
    if (where.isKnown() && (!earliest.isKnown() || where < earliest) &&
        std::ranges::any_of(block->successors(), leaves))
      earliest = where;
  }
  return earliest;
}

} // namespace brisk
