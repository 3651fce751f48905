/// Replaces what a loop hands on by its closed form, and deletes a loop that then does nothing.
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;
using scev::Expr;

/// A closed form beats any loop that may run this often, whatever the loop's usual count.
constexpr long manyIterations = 1000;
constexpr unsigned largestSimpleResult = 8; ///< In nodes of its expression.

/// The single exit of a loop that has no effect but its results, or null. A cycle other than the
/// loop's own might never end.
const Block* exitOfPureLoop(const Nest& nest, const Loop& loop) {
  SideTable<Block, char> isBehind;
  for (const Block* block : loop.blocks()) {
    isBehind[block] = 1;
    for (const Block* next : block->successors())
      if (isBehind[next] != 0 && next != loop.header())
        return nullptr;
    for (const Instruction& instruction : *block)
      if (instruction.hasSideEffects() && !instruction.isTerminator())
        return nullptr;
  }
  const std::vector<Edge> exits = loop.exits();
  const bool isOnEveryPath =
      exits.size() == 1 && nest.dominators().dominates(exits[0].from, loop.latch());
  return isOnEveryPath ? exits[0].from : nullptr;
}

/// `i <= n` never fails when n is the greatest value of its type. Sending that case to an endless
/// loop of its own leaves one that can be counted.
Changed separateEndlessCase(Nest& nest, const Loop& loop, const Instruction& exit) {
  const auto test = testOf(exit, loop);
  if (!test || nest.context.level == Level::Oz)
    return Changed::No;
  const auto [comparison, stays, moving, bound] = test->againstInvariant(loop);
  const Expr counter = nest.evolution().of(moving, exit.block());
  if (toUnsigned(stays) != Op::ULe || !loop.isInvariant(bound) || !counter->recursIn(loop) ||
      !counter->step()->equals(1) || !bound->type().isInteger())
    return Changed::No;
  const auto isClosed = [&](Instruction* value) {
    return !isUsedOutside(*value, loop) ||
           (scev::isEvolving(value->type()) && nest.evolution().of(value)->recursIn(loop));
  };
  if (!std::ranges::all_of(instructionsOf(loop), isClosed))
    return Changed::No;

  Block* endless = nest.function.addBlock("endless");
  Builder(*endless, exit.location).jump(endless);
  Block* preheader = loop.preheader();
  Builder builder(*preheader->terminator());
  const mpz_class greatest = scev::Interval::all(counter->bits, isSignedComparison(stays)).high;
  endWithBranch(*preheader, builder.binaryWith(Op::Eq, bound, greatest), endless, loop.header());
  return Changed::Yes;
}

class ClosedForms {
public:
  ClosedForms(Nest& nest, const Loop& loop) : nest_(nest), loop_(loop), expander_(nest) {}

  Changed run() {
    const scev::TripCount trips = nest_.evolution().tripCount(loop_);
    const Block* onlyExit = exitOfPureLoop(nest_, loop_);
    if (onlyExit != nullptr && !trips.most)
      return separateEndlessCase(nest_, loop_, *onlyExit->terminator());
    if (onlyExit != nullptr && canDelete(onlyExit, *trips.most)) {
      erase();
      return Changed::Yes;
    }
    return replaceSimpleResults(trips);
  }

private:
  Expr resultOf(Value* value, const Block* exiting) {
    return scev::isEvolving(value->type()) ? nest_.evolution().onExit(value, loop_, exiting)
                                           : Expr();
  }

  Cost costOfResult(Value* value, Expr result) {
    return expander_.estimate(result, *loop_.preheader()->terminator(), value->type().isPointer());
  }

  void replace(Instruction& phi, Expr result, Instruction& position) {
    Value* base = phi.type().isPointer() ? nest_.evolution().baseOf(phi.operand(0)) : nullptr;
    phi.replaceWith(expander_.expand(result, position, base));
  }

  bool canDelete(const Block* exiting, const mpz_class& most) {
    Cost closed;
    for (Instruction* value : instructionsOf(loop_)) {
      if (!isUsedOutside(*value, loop_))
        continue;
      const Expr result = resultOf(value, exiting);
      if (!result)
        return false;
      closed += costOfResult(value, result);
    }
    double looping = 0;
    for (const Block* block : loop_.blocks())
      looping += nest_.weigh(costOf(*block), block);
    return (most >= manyIterations && nest_.context.level != Level::Oz) ||
           nest_.weigh(closed, loop_.preheader()) <= looping;
  }

  void erase() {
    closeOverExits(loop_, nest_.dominators());
    const Edge exit = loop_.exits().front();
    Instruction& entry = *loop_.preheader()->terminator();
    const bool hasResults = !exit.to->phis().empty();
    for (Instruction* phi : exit.to->phis()) {
      if (loop_.isInvariant(phi->operand(0)))
        phi->replaceWith(phi->operand(0));
      else
        replace(*phi, resultOf(phi->operand(0), exit.from), entry);
    }
    nest_.did(loop_, "loops deleted",
              hasResults ? "this loop is replaced by its results"
                         : "this loop has nothing left to do");
    loop_.header()->removePhiInputs(entry.block());
    entry.setBlock(0, exit.to);
  }

  /// A result that takes at most an addition frees its variable from living to the loop's end,
  /// and may let an enclosing loop be solved.
  Changed replaceSimpleResults(const scev::TripCount& trips) {
    const auto isSimple = [&](Value* value, const Block* exiting) {
      const Expr result = loop_.isInvariant(value) ? Expr() : resultOf(value, exiting);
      return result && result->size <= largestSimpleResult &&
                     (result->isConstant() || trips.constant()) &&
                     costOfResult(value, result).cycles <= additionCost(2).cycles
                 ? result
                 : Expr();
    };
    const bool hasAny = std::ranges::any_of(instructionsOf(loop_), [&](Instruction* value) {
      return isUsedOutside(*value, loop_) &&
             std::ranges::any_of(trips.exits, [&](const scev::ExitCount& exit) {
               return nest_.dominators().dominates(value->block(), exit.block) &&
                      isSimple(value, exit.block);
             });
    });
    if (!hasAny)
      return Changed::No;
    closeOverExits(loop_, nest_.dominators());
    for (const Edge exit : loop_.exits()) {
      for (Instruction* phi : exit.to->phis()) {
        if (const Expr result = isSimple(phi->operand(0), exit.from)) {
          replace(*phi, result, *exit.to->firstNonPhi());
          nest_.context.count("loop results replaced");
        }
      }
    }
    return Changed::Yes;
  }

  Nest& nest_;
  const Loop& loop_;
  Expander expander_;
};

} // namespace

Changed useClosedForms(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, [](Nest& nest, const Loop& loop) {
    return isDelay(loop) ? Changed::No : ClosedForms(nest, loop).run();
  });
}

} // namespace brisk
