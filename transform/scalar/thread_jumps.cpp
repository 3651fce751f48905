/// Copies a small block for the predecessors that decide its branch, and drops the branch there.
#include "analysis/conditions.h"
#include "analysis/cost.h"
#include "analysis/function_analyses.h"
#include "ir/control_flow.h"
#include "transform/scalar/passes.h"
#include "transform/utils/clone.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

constexpr unsigned deepestTest = 4;

/// The bytes that may be copied to save a test and a branch.
long copyLimit(Level level) { return level == Level::Oz ? 2 : level == Level::O3 ? 20 : 10; }

/// The bytes in a copy of the block that no longer tests anything.
long sizeWithoutTest(const Block& block) {
  long bytes = 0;
  const Value* spent = block.terminator()->operand(0);
  for (const Instruction* instruction = block.terminator()->previous();
       instruction != nullptr && instruction->op() != Op::Phi;
       instruction = instruction->previous()) {
    if (instruction->op() == Op::Call)
      return std::numeric_limits<long>::max(); // Copies would cost the callee its single call site.
    if (instruction == spent && instruction->hasOneUse() && isPure(instruction->op()))
      spent = instruction->operand(0);
    else
      bytes += costOf(*instruction).bytes;
  }
  return bytes;
}

/// The values of a block as they are when it is entered from one predecessor.
class EdgeView {
public:
  EdgeView(const Block& from, const Block& block, const Ranges& ranges)
      : from_(from), block_(block), ranges_(ranges) {}

  /// Where the block is sure to go on to, or null.
  [[nodiscard]] Block* target() const {
    const Instruction& exit = *block_.terminator();
    const auto value = rangeOf(exit.operand(0), deepestTest).onlyValue();
    return value
               ? targetFor(exit, *exit.function().context().number(exit.operand(0)->type(), *value))
               : nullptr;
  }

  /// Whether the block only tests an outcome that the predecessor has just put into a number, and
  /// could have branched on itself: a truth value, or a comparator's sign.
  [[nodiscard]] bool passesOutcome() const {
    const Value* tested = block_.terminator()->operand(0);
    const auto* test = tested->as<Instruction>();
    if (test != nullptr && isComparison(test->op()) && test->operand(1)->is<Number>())
      tested = test->operand(0);
    const Value* input = translated(tested);
    if (input == tested)
      return false;
    if (const Instruction* choice = match(input, Op::Select))
      return choice->operand(1)->is<Number>() && choice->operand(2)->is<Number>();
    if (const Instruction* difference = match(input, Op::Sub))
      return tested->hasOneUse() && match(difference->operand(0), Op::ZExt) != nullptr;
    const Instruction* extension = match(input, Op::ZExt);
    return (extension != nullptr ? extension->operand(0) : input)->type().bits() == 1;
  }

private:
  [[nodiscard]] const Value* translated(const Value* value) const {
    const Instruction* phi = match(value, Op::Phi);
    return phi != nullptr && phi->block() == &block_ ? phi->incoming(&from_) : value;
  }

  [[nodiscard]] Range rangeOf(const Value* value, unsigned depth) const {
    const auto* instruction = value->as<Instruction>();
    if (instruction == nullptr || instruction->block() != &block_ || instruction->op() == Op::Phi)
      return ranges_.onEdge(translated(value), &from_, &block_);
    const Op op = instruction->op();
    const auto operand = [&](unsigned index) {
      return rangeOf(instruction->operand(index), depth - 1);
    };
    if (depth != 0 && op >= Op::Trunc && op <= Op::SExt)
      return castRange(op, operand(0), value->type().bits());
    if (depth == 0 || classOf(op) > OpClass::Comparison)
      return ranges_.of(value);
    if (isComparison(op))
      for (const Condition& condition : conditionsOnEdge(from_, block_))
        if (const auto holds = condition.decides(op, translated(instruction->operand(0)),
                                                 translated(instruction->operand(1))))
          return Range::constant(1, *holds ? 1 : 0);
    return binaryRange(op, operand(0), operand(1));
  }

  const Block& from_;
  const Block& block_;
  const Ranges& ranges_;
};

/// Gives `predecessors` a copy of the block to themselves, which jumps to `target` if there is one.
void copyFor(Block& block, std::span<Block* const> predecessors, Block* target) {
  Block* from = splitPredecessors(block, predecessors);
  CloneMap map;
  for (const Instruction* phi : block.phis())
    map.set(phi, phi->incoming(from));
  const std::array originals{&block};
  Block* copy = cloneBlocks(originals, block.function(), map).front();
  addExitPhiInputs(originals, map);
  block.removePhiInputs(from);
  from->terminator()->replaceBlock(&block, copy);
  if (target != nullptr)
    jumpStraightTo(*copy, target);
  mergeCopies(originals, {&map, 1});
}

Changed thread(Block& block, const Ranges& ranges, PassContext& context) {
  std::map<unsigned, std::pair<Block*, std::vector<Block*>>> byTarget;
  std::vector<Block*> withOutcomes;
  for (Block* from : block.predecessors()) {
    const EdgeView view(*from, block, ranges);
    if (Block* target = view.target()) {
      byTarget[target->id()].first = target;
      byTarget[target->id()].second.push_back(from);
    } else if (view.passesOutcome()) {
      withOutcomes.push_back(from);
    }
  }

  auto changed = Changed::No;
  const auto separate = [&](std::span<Block* const> predecessors, Block* target) {
    if (predecessors.size() < block.predecessors().size())
      copyFor(block, predecessors, target);
    else if (target != nullptr)
      jumpStraightTo(block, target);
    else
      return;
    context.count("jumps threaded");
    changed = Changed::Yes;
  };
  for (const auto& [id, group] : byTarget)
    separate(group.second, group.first);
  for (Block* from : withOutcomes)
    separate({&from, 1}, nullptr);
  return changed;
}

} // namespace

/// Threading keeps every path's meaning, so ranges found before it stay true. It stays clear of the
/// entries of cycles, where it would peel loops or give them second entries.
Changed threadJumps(Function& function, PassContext& context) {
  const SideTable<Block, char> isCycleEntry = findCycleEntries(function);
  const auto isCandidate = [&](const Block* block) {
    return block->predecessors().size() > 1 && block->terminator()->blocks().size() > 1 &&
           isCycleEntry[block] == 0 && sizeWithoutTest(*block) <= copyLimit(context.level);
  };
  if (std::ranges::none_of(function.blocks(), isCandidate))
    return Changed::No;
  const auto known = context.analyses.of(function);
  const Dominators& dominators = known->dominators();
  const Ranges& ranges = known->ranges();
  auto changed = Changed::No;
  // A loop whose only test of its counter is copied can no longer be counted.
  const auto endsIteration = [&](const Block* block) {
    const auto* test = block->terminator()->operand(0)->as<Instruction>();
    const auto* step =
        test != nullptr && isComparison(test->op()) ? match(test->operand(0), Op::Add) : nullptr;
    const auto* counter = step != nullptr ? match(step->operand(0), Op::Phi) : nullptr;
    return counter != nullptr && isCycleEntry[counter->block()] != 0 &&
           std::ranges::contains(block->successors(), counter->block());
  };
  for (Block* block : dominators.order())
    if (isCandidate(block) && !endsIteration(block))
      changed |= thread(*block, ranges, context);
  return changed;
}

} // namespace brisk
