/// Moves each computation down to where it is needed, so that other paths skip it.
#include "analysis/cost.h"
#include "analysis/loops.h"
#include "ir/builder.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace brisk {

namespace {

constexpr long largestRepeated = 6; ///< In bytes.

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
  Sinker(const Function& function, bool mayGrow)
      : dominators_(function), loops_(dominators_), mayGrow_(mayGrow) {}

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
        } else if (mayGrow_) {
          moved += repeatInCases(instruction);
        }
      }
    }
    return moved;
  }

private:
  /// An interpreter takes each instruction's fields apart before its switch, though most cases want
  /// few of them. Each case that does gets a copy, and saves keeping the field in a byte.
  long repeatInCases(Instruction& field) const {
    const Block* home = field.block();
    if (home->terminator()->op() != Op::Switch || loops_.loopOf(home) == nullptr ||
        !isPure(field.op()) || field.op() == Op::Phi || isComparison(field.op()) ||
        field.isUnused() || costOf(field).bytes > largestRepeated ||
        readsLoopVariable(field, loops_.loopOf(home)))
      return 0;
    std::vector<std::pair<Use, Block*>> uses;
    std::map<unsigned, Instruction*> copies; // By case.
    for (const Use use : field.uses()) {
      Block* arm = blockOfUse(use);
      while (arm != home && dominators_.isReachable(arm) && dominators_.parent(arm) != home)
        arm = dominators_.parent(arm);
      if (arm == home || !dominators_.isReachable(arm) || arm->predecessors().size() != 1)
        return 0;
      uses.emplace_back(use, arm);
      copies[arm->id()] = nullptr;
    }
    if (costOf(field).bytes != 0 && 2 * copies.size() > home->terminator()->blocks().size())
      return 0;
    for (const auto& [use, arm] : uses) {
      Instruction*& copy = copies[arm->id()];
      if (copy == nullptr)
        copy = Builder(*arm->firstNonPhi()).insert(field.function().duplicate(field));
      use.user->setOperand(use.index, copy);
    }
    field.erase();
    return 1;
  }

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
  bool mayGrow_;
};

} // namespace

Changed sinkComputations(Function& function, PassContext& context) {
  // What is moved between two pieces of assembly could clobber the flags that they pass on.
  if (function.has(Trait::Assembly))
    return Changed::No;
  return counted(context, "computations sunk", Sinker(function, context.level == Level::O3).run());
}

} // namespace brisk
