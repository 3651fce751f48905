/// Moves each computation down to where it is needed, so that other paths skip it.
#include "analysis/cost.h"
#include "analysis/loops.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace brisk {

namespace {

bool mayWriteMemory(const Instruction& instruction) {
  return instruction.hasSideEffects() && instruction.op() != Op::Load &&
         !instruction.isTerminator();
}

/// A step such as `i + 1` must stay behind every other use of `i`, so that both share a register.
/// By the same token, nothing that reads `i` may move past it.
bool readsLoopVariable(const Instruction& instruction, const Loop* loop, unsigned depth = 2) {
  return loop != nullptr && std::ranges::any_of(instruction.operands(), [&](const Value* operand) {
           const auto* source = operand->as<Instruction>();
           if (source == nullptr)
             return false;
           if (source->op() == Op::Phi)
             return source->block() == loop->header();
           return depth != 0 && isPure(source->op()) && costOf(*source).bytes <= 1 &&
                  readsLoopVariable(*source, loop, depth - 1);
         });
}

class Sinker {
public:
  explicit Sinker(const Function& function) : dominators_(function), loops_(dominators_) {}

  long run() {
    long moved = 0;
    for (const Block* block : std::views::reverse(dominators_.order())) {
      bool isMemoryFinal = true;
      for (Instruction* next = block->last(); next != nullptr;) {
        Instruction& instruction = *std::exchange(next, next->previous());
        isMemoryFinal = isMemoryFinal && !mayWriteMemory(instruction);
        if (isComparison(instruction.op()))
          moved += repeatAtBranches(instruction);
        if (Block* target = destinationOf(instruction, isMemoryFinal)) {
          instruction.moveBefore(*target->firstNonPhi());
          ++moved;
        }
      }
    }
    return moved;
  }

private:
  /// Comparing again is cheaper than keeping the outcome in a byte, unless that takes a wide
  /// comparison into a loop.
  long repeatAtBranches(Instruction& test) const {
    long moved = 0;
    for (const Use use : std::vector(std::from_range, test.uses())) {
      auto& user = *use.user->as<Instruction>();
      const bool chooses = user.op() == Op::Branch || (user.op() == Op::Select && use.index == 0);
      const bool isFar = loops_.loopOf(user.block()) != loops_.loopOf(test.block());
      if (!chooses || (user.previous() == &test && test.hasOneUse()) ||
          (isFar && test.operand(0)->type().bits() > 8) ||
          (test.hasOneUse() && user.block() == test.block()))
        continue;
      Instruction* copy = test.hasOneUse() ? &test : test.function().duplicate(test);
      copy->moveBefore(user);
      user.setOperand(use.index, copy);
      ++moved;
    }
    return moved;
  }

  /// The deepest block that serves every use and runs no more often; null if that is its own.
  Block* destinationOf(const Instruction& instruction, bool isMemoryFinal) const {
    const bool isLoad =
        instruction.op() == Op::Load && instruction.has(Flag::Private) && isMemoryFinal;
    if ((!isPure(instruction.op()) && !isLoad) || instruction.isUnused() ||
        isComparison(instruction.op()))
      return nullptr;
    Block* home = instruction.block();
    Block* target = nullptr;
    for (const Use use : instruction.uses()) {
      Block* block = blockOfUse(use);
      if (block == home || !dominators_.isReachable(block))
        return nullptr;
      target = target == nullptr ? block : dominators_.commonDominator(target, block);
    }
    // Only a path without joins is sure to skip work, and leaves memory as it was.
    const Loop* loop = loops_.loopOf(home);
    Block* deepest = nullptr;
    for (; target != home; target = dominators_.parent(target)) {
      const Loop* there = loops_.loopOf(target);
      const bool leavesLoop = there != loop;
      const bool fits = target->predecessors().size() == 1 &&
                        (there == nullptr || there->contains(home)) &&
                        (!isLoad || target->predecessors().front() == home) &&
                        !(leavesLoop && readsLoopVariable(instruction, loop));
      if (fits && deepest == nullptr)
        deepest = target;
    }
    return deepest;
  }

  Dominators dominators_;
  Loops loops_;
};

} // namespace

Changed sinkComputations(Function& function, PassContext& context) {
  // What is moved between two pieces of assembly could clobber the flags that they pass on.
  if (function.has(Trait::Assembly))
    return Changed::No;
  return counted(context, "computations sunk", Sinker(function).run());
}

} // namespace brisk
