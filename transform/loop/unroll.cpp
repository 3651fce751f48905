/// Full unrolling, where the tests that it drops and the constants that it exposes pay for its
/// bytes.
#include "analysis/constant_memory.h"
#include "ir/fold.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/loop/replicate.h"
#include "transform/pipeline.h"
#include "transform/utils/edit.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace brisk {

namespace {

using namespace loop;

constexpr unsigned mostFlattenedIterations = 64;
constexpr long largestFlattened = 2000;
constexpr unsigned deepestNest = 3;
/// In cycles. What takes longer is a multiplication, division or shift, which a constant speeds up.
constexpr long dearestPlainOperation = 24;
/// From here on, loading Y for each access costs more than a partly unrolled loop's tests.
constexpr std::size_t mostValuesOfY = 24;

/// Runs through a loop's iterations, folding what their constants decide, to see how large the
/// straight-line code would be and what it would save.
class Rehearsal {
public:
  Rehearsal(Nest& nest, const Loop& loop, ConstantExit exit)
      : nest_(nest), loop_(loop), exit_(exit) {
    for (unsigned iteration = 0; iteration <= exit.count && bytes <= largestFlattened; ++iteration)
      rehearse(iteration == 0 ? loop.preheader() : loop.latch());
  }

  long bytes = 0;
  double cyclesSaved = 0; ///< In a run of the program.
  bool foldsWork = false; ///< Whether more goes than the counting.

private:
  [[nodiscard]] Value* known(Value* value) const {
    const auto found = known_.find(value);
    return found != known_.end() ? found->second : value->isConstant() ? value : nullptr;
  }

  void rehearse(const Block* from) {
    std::unordered_map<const Value*, Value*> carried;
    for (const Instruction* phi : loop_.header()->phis())
      carried[phi] = known(phi->incoming(from));
    known_ = std::move(carried);
    SideTable<Block, char> isReached;
    isReached[loop_.header()] = 1;
    for (const Block* block : loop_.blocks()) {
      if (isReached[block] == 0)
        continue;
      const double runs = nest_.runs(block) / (exit_.count + 1);
      for (Instruction& instruction : *block) {
        const Cost before = costOf(instruction);
        const Cost after = remainderOf(instruction, before);
        bytes += after.bytes;
        foldsWork = foldsWork || (after.cycles < before.cycles && !isCounting(instruction));
        cyclesSaved += (before.cycles - after.cycles) * runs;
      }
      const Instruction& end = *block->terminator();
      const Value* choice = end.operandCount() != 0 ? known(end.operand(0)) : nullptr;
      for (const Block* next : block->successors())
        if (choice == nullptr || !choice->is<Number>() ||
            targetFor(end, *choice->as<Number>()) == next)
          isReached[next] = 1;
    }
  }

  Value* fold(const Instruction& instruction) const {
    std::vector<Value*> operands;
    for (Value* operand : instruction.operands())
      if (operands.emplace_back(known(operand)) == nullptr)
        return nullptr;
    if (instruction.op() == Op::Load)
      return foldLoad(instruction, operands[0]);
    return operands.empty()
               ? nullptr
               : foldConstants(nest_.function.context(), instruction.op(), instruction.type(),
                               operands, instruction.elementType());
  }

  /// Whether the value becomes an invariant plus a constant.
  bool isCounted(Value* value) const {
    if (!scev::isEvolving(value->type()))
      return false;
    const scev::Expr expr = nest_.evolution().of(value, loop_.header());
    return expr->hasConstantStepIn(loop_);
  }

  bool isCounting(Instruction& instruction) const {
    const Instruction* exit = exit_.block->terminator();
    return &instruction == exit || &instruction == exit->operand(0) || isCounted(&instruction);
  }

  Cost remainderOf(Instruction& instruction, const Cost& cost) {
    if (instruction.op() == Op::Phi)
      return instruction.block() == loop_.header() ? Cost{} : cost;
    if (instruction.isTerminator()) {
      const bool isDecided = instruction.block() == exit_.block ||
                             (instruction.operandCount() != 0 && known(instruction.operand(0)));
      return isDecided ? Cost{} : cost;
    }
    if (Value* folded = fold(instruction)) {
      known_[&instruction] = folded;
      return {};
    }
    if (instruction.hasOneUse() && instruction.uses()[0].user == exit_.block->terminator())
      return {};
    if (instruction.op() == Op::Gep && isCounted(&instruction))
      return {0, instruction.hasOneUse() ? cost.cycles : cost.cycles - 2};
    if (isAccess(instruction))
      return remainderOfAccess(instruction, cost);
    const bool hasConstantOperand = instruction.operandCount() == 2 &&
                                    std::ranges::any_of(instruction.operands(), [&](Value* each) {
                                      return !each->isConstant() && known(each) != nullptr;
                                    });
    const bool isDear = cost.cycles > dearestPlainOperation && instruction.op() != Op::Call;
    return hasConstantOperand && isDear ? Cost{cost.bytes, cost.cycles / 3} : cost;
  }

  /// A fixed place in a private variable is likely to be forwarded, or to become a variable of its
  /// own. Through a pointer, Y must be loaded where one index would have served every access.
  Cost remainderOfAccess(const Instruction& access, const Cost& cost) const {
    scev::Expr address = nest_.evolution().addressOf(access);
    const bool isInner = address->loop != nullptr && address->loop->parent() == &loop_;
    address = isInner ? address->start() : address;
    if (!address->hasConstantStepIn(loop_))
      return cost;
    if (!isStaticAddress(address->start()))
      return {cost.bytes, cost.cycles + (isInner ? 0 : 2)};
    return {cost.bytes, cost.cycles - (access.has(Flag::Private) && !isInner ? 2 : 1)};
  }

  Nest& nest_;
  const Loop& loop_;
  ConstantExit exit_;
  std::unordered_map<const Value*, Value*> known_;
};

Changed unrollFully(Nest& nest, const Loop& loop) {
  const auto exit = constantExit(nest, loop);
  if (!exit || exit->count >= mostFlattenedIterations)
    return Changed::No;
  if (exit->count != 0) {
    const Rehearsal rehearsal(nest, loop, *exit);
    const std::size_t offsets = pointerOffsetsIn(nest, loop);
    const bool isBetterWidened =
        !rehearsal.foldsWork && offsets > 1 && exit->count * offsets >= mostValuesOfY;
    if (rehearsal.bytes > largestFlattened || isBetterWidened ||
        !spend(nest.context, rehearsal.bytes - sizeOf(loop), rehearsal.cyclesSaved))
      return Changed::No;
  }
  nest.did(loop, "loops unrolled fully",
           fmt::format("this loop's {} iterations are written out", exit->count + 1));
  if (exit->count != 0)
    giveWalksPointers(nest, loop);
  closeOverExits(loop, nest.dominators());
  flatten(loop, exit->count, exit->block);
  return Changed::Yes;
}

} // namespace

Changed unrollLoopsFully(Function& function, PassContext& context) {
  auto changed = Changed::No;
  // A loop around one that has just been unrolled is judged after the copies have been folded.
  for (unsigned round = 0; round < deepestNest; ++round) {
    std::vector<const Block*> waiting;
    bool hasUnrolled = false;
    changed |= visitLoops(function, context, Order::InnerFirst, [&](Nest& nest, const Loop& loop) {
      std::vector<const Block*> around;
      for (const Loop* outer = loop.parent(); outer != nullptr; outer = outer->parent())
        around.push_back(outer->header());
      if (std::ranges::contains(waiting, loop.header()) || unrollFully(nest, loop) == Changed::No)
        return Changed::No;
      waiting.append_range(around);
      hasUnrolled = true;
      return Changed::Yes;
    });
    if (hasUnrolled)
      cleanUp(function, context);
    if (waiting.empty())
      break;
  }
  return changed;
}

} // namespace brisk
