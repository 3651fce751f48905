/// Unrolling, where the tests that it drops and the constants that it exposes pay for its bytes.
#include "analysis/constant_memory.h"
#include "ir/address.h"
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
constexpr long largestFlattened = 900;
constexpr long largestWidened = 160;
constexpr unsigned deepestNest = 3;

/// The branch that ends the loop after a known number of trips.
struct ConstantExit {
  Block* block;
  unsigned count;
};

std::optional<ConstantExit> constantExit(Nest& nest, const Loop& loop) {
  std::optional<ConstantExit> first;
  for (const scev::ExitCount& exit : nest.evolution().tripCount(loop).exits) {
    const auto count = exit.constant();
    if (count && count->fits_uint_p() && exit.block->terminator()->op() == Op::Branch &&
        (!first || *count < first->count))
      first = {exit.block, static_cast<unsigned>(count->get_ui())};
  }
  return isDelay(loop) ? std::nullopt : first;
}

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
    return operands.empty() ? nullptr
                            : foldConstants(nest_.function.context(), instruction.op(),
                                            instruction.type(), operands, instruction.elementType);
  }

  /// Whether the value becomes an invariant plus a constant.
  bool isCounted(Value* value) const {
    if (!scev::isEvolving(value->type()))
      return false;
    const scev::Expr expr = nest_.evolution().of(value, loop_.header());
    return expr->recursIn(loop_) && expr->step()->isConstant();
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
    if (instruction.op() == Op::Load || instruction.op() == Op::Store)
      return remainderOfAccess(instruction, cost);
    const bool hasConstantOperand = instruction.operandCount() == 2 &&
                                    std::ranges::any_of(instruction.operands(), [&](Value* each) {
                                      return !each->isConstant() && known(each) != nullptr;
                                    });
    const bool isDear = cost.cycles > 24 && instruction.op() != Op::Call;
    return hasConstantOperand && isDear ? Cost{cost.bytes, cost.cycles / 3} : cost;
  }

  /// A fixed place in a private variable is likely to be forwarded, or to become a variable of its
  /// own. Through a pointer, Y must be loaded where one index would have served every access.
  Cost remainderOfAccess(const Instruction& access, const Cost& cost) const {
    scev::Expr address = nest_.evolution().of(access.pointer(), access.block());
    const bool isInner = address->loop != nullptr && address->loop->parent() == &loop_;
    address = isInner ? address->start() : address;
    if (!address->recursIn(loop_) || !address->step()->isConstant())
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
    if (rehearsal.bytes > largestFlattened ||
        !spend(nest.context, rehearsal.bytes - sizeOf(loop), rehearsal.cyclesSaved))
      return Changed::No;
  }
  nest.did(loop, "loops unrolled fully",
           fmt::format("this loop's {} iterations are written out", exit->count + 1));
  closeOverExits(loop, nest.dominators());
  flatten(loop, exit->count, exit->block);
  return Changed::Yes;
}

/// The cycles of each iteration that go once the counter's low bits are known in each copy: masks
/// and shifts of it, and the variable shifts that those steer.
double cyclesInLowBits(Nest& nest, const Loop& loop, unsigned factor) {
  SideTable<Value, char> isKnown;
  double cycles = 0;
  for (Instruction* instruction : instructionsOf(loop)) {
    const Op op = instruction->op();
    if (!isPure(op) || op == Op::Phi || op == Op::Gep)
      continue;
    const auto* number = instruction->operands().back()->as<Number>();
    const auto isFixed = [&](Value* each) { return each->isConstant() || isKnown[each] != 0; };
    const bool takesBits =
        number != nullptr &&
        ((op == Op::And && number->value() < factor) ||
         (op == Op::LShr && number->value() < 8 && 1U << number->toUnsigned() <= factor));
    bool goes = false;
    if (takesBits) {
      const scev::Expr counter = nest.evolution().of(instruction->operand(0), instruction->block());
      goes = counter->recursIn(loop) && counter->start()->isConstant() &&
             counter->step()->isConstant();
    }
    if ((goes && op == Op::And) || std::ranges::all_of(instruction->operands(), isFixed))
      isKnown[instruction] = 1;
    if (goes || isKnown[instruction] != 0 ||
        (classOf(op) == OpClass::Shift && isKnown[instruction->operand(1)] != 0))
      cycles += costOf(*instruction).cycles * nest.runs(instruction->block());
  }
  return cycles;
}

/// What going round costs besides stepping the index. A wider step is an addition, which a walk of
/// static arrays then does once, but a walk through pointers still steps Y for each element.
double overheadOf(Nest& nest, const Loop& loop, unsigned factor) {
  bool stepsEachTime = false;
  for (const Instruction* access : instructionsOf(loop)) {
    if (access->op() != Op::Load && access->op() != Op::Store)
      continue;
    const scev::Expr address = nest.evolution().of(access->pointer(), access->block());
    stepsEachTime =
        stepsEachTime || (address->recursIn(loop) && !isStaticAddress(address->start()));
  }
  const double stepping = stepsEachTime ? 2.0 * factor : std::min(2.0 * factor, 8.0);
  return (5 + stepping) / factor;
}

Changed unrollPartly(Nest& nest, const Loop& loop) {
  const auto exit = constantExit(nest, loop);
  if (!exit || exit->block != loop.latch() || !loop.children().empty() || containsCall(loop))
    return Changed::No;
  const unsigned trips = exit->count + 1;
  const long body = std::max(sizeOf(loop) - 8, 3L);
  const auto growthAt = [&](unsigned factor) { return body * (factor - 1 + trips % factor); };
  const auto savingAt = [&](unsigned factor) {
    return (overheadOf(nest, loop, 1) - overheadOf(nest, loop, factor)) * nest.runs(loop.header()) +
           cyclesInLowBits(nest, loop, factor);
  };

  // A loop that walks several pages needs a step that divides a page.
  unsigned best = 1;
  double bestProfit = 0;
  for (unsigned factor = 2; factor <= std::min(trips / 2, 16U);
       factor += trips > 256 ? factor : 1) {
    const bool foldsBits = cyclesInLowBits(nest, loop, factor) > cyclesInLowBits(nest, loop, 1);
    const long growth = growthAt(factor);
    const double profit = savingAt(factor) - growth * priceOfByte(nest.context);
    if (growth <= std::min(largestWidened * (foldsBits ? 5 : 1), nest.context.growthBudget) &&
        profit > bestProfit) {
      best = factor;
      bestProfit = profit;
    }
  }
  if (best == 1 || !spend(nest.context, growthAt(best), savingAt(best)))
    return Changed::No;

  nest.did(loop, "loops unrolled partly", fmt::format("this loop is unrolled {} times", best));
  closeOverExits(loop, nest.dominators());
  Block* header = loop.header();
  if (trips % best != 0) {
    peel(loop, trips % best, exit->block);
    nest.refresh();
    closeOverExits(*nest.loops().loopOf(header), nest.dominators());
  }
  const Loop& rest = *nest.loops().loopOf(header);
  widen(rest, best, rest.latch());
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
      if (std::ranges::count(waiting, loop.header()) != 0 || unrollFully(nest, loop) == Changed::No)
        return Changed::No;
      waiting.insert(waiting.end(), around.begin(), around.end());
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

Changed unrollLoopsPartly(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, unrollPartly);
}

} // namespace brisk
