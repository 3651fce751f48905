/// The remainder of a counter, as in `key[i % length]`, is a counter that starts again on reaching
/// the divisor. The quotient counts those times. So the loop need not divide.
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;
using scev::Expr;

/// The divisions of one counter by one invariant.
struct Cycle {
  Expr counter;
  Value* divisor;
  bool isSigned;
  std::vector<Instruction*> divisions;

  Value* period = nullptr; ///< The divisor's magnitude, in the width of the remainders.
  Value *firstRemainder = nullptr, *firstQuotient = nullptr;
};

bool isQuotient(const Instruction* division) {
  return division->op() == Op::UDiv || division->op() == Op::SDiv;
}

class Remainders {
public:
  Remainders(Nest& nest, const Loop& loop)
      : nest_(nest), loop_(loop), evolution_(nest.evolution()), expander_(nest),
        entry_(*loop.preheader()->terminator()) {}

  Changed run() {
    for (Instruction* each : instructionsOf(loop_))
      if (isDivision(each->op()))
        consider(*each);
    std::erase_if(cycles_, [&](const Cycle& cycle) { return !pays(cycle); });
    if (cycles_.empty())
      return Changed::No;
    nest_.did(loop_, "divisions of counters removed",
              "a division of this loop's counter becomes a counter that starts again");
    // Each new step splits the latch, which the analyses do not survive.
    for (Cycle& cycle : cycles_)
      prepare(cycle);
    Instruction& end = endOfBody(loop_);
    for (const Cycle& cycle : cycles_)
      count(cycle, end);
    return Changed::Yes;
  }

private:
  scev::Interval reachOf(Expr expr, bool isSigned) {
    return evolution_.bounds(expr, loop_.header()).read(expr->bits, isSigned);
  }

  void consider(Instruction& division) {
    const bool isSigned = division.op() == Op::SDiv || division.op() == Op::SRem;
    const Expr counter = evolution_.of(division.operand(0), division.block());
    Value* divisor = division.operand(1);
    if (!counter->recursIn(loop_) || !counter->step()->equals(1) || !loop_.isInvariant(divisor) ||
        !evolution_.staysInType(counter, isSigned) || reachOf(counter->start(), isSigned).low < 0 ||
        (isQuotient(&division) && reachOf(evolution_.leaf(divisor), isSigned).low < 0))
      return;
    const auto same = std::ranges::find_if(cycles_, [&](const Cycle& other) {
      return other.counter == counter && other.divisor == divisor && other.isSigned == isSigned;
    });
    (same != cycles_.end() ? *same : cycles_.emplace_back(counter, divisor, isSigned))
        .divisions.push_back(&division);
  }

  unsigned bitsOfRemainder(const Cycle& cycle) {
    const bool fitsByte = reachOf(evolution_.leaf(cycle.divisor), false).high < 256;
    return fitsByte ? 8 : cycle.counter->bits;
  }

  /// A quotient and its remainder are worked out together, so only the busiest counts.
  bool pays(const Cycle& cycle) {
    const Instruction& first = *cycle.divisions[0];
    const Cost each = !isDividedByTable(first)   ? costOf(first)
                      : first.type().size() == 1 ? Cost{3, 6}
                                                 : Cost{16, 35};
    double dividing = 0;
    for (const Instruction* division : cycle.divisions)
      dividing = std::max(dividing, nest_.weigh(each, division->block()));
    const Cost step = Cost{10, 11} * (bitsOfRemainder(cycle) / 8);
    const Expr start = cycle.counter->start();
    const bool isStartKnown =
        start->equals(0) || (start->isConstant() && cycle.divisor->isConstant());
    const Cost setUp = isStartKnown ? Cost{4, 5} : expander_.estimate(start, entry_) + each;
    return dividing > nest_.weigh(step, loop_.latch()) + nest_.weigh(setUp, entry_.block());
  }

  void prepare(Cycle& cycle) {
    Value* start = expander_.expand(cycle.counter->start(), entry_);
    Builder builder(entry_);
    Value* magnitude = cycle.divisor;
    if (cycle.isSigned)
      magnitude = builder.select(
          builder.binaryWith(Op::SLt, magnitude, 0),
          builder.binary(Op::Sub, builder.integer(cycle.counter->bits, 0), magnitude), magnitude);
    const unsigned bits = bitsOfRemainder(cycle);
    cycle.period = builder.resize(magnitude, bits);
    cycle.firstRemainder = builder.resize(builder.binary(Op::URem, start, magnitude), bits);
    cycle.firstQuotient = builder.binary(Op::UDiv, start, magnitude);
  }

  /// Steps the remainder just before `end`. A quotient that nothing uses is left for dead.
  void count(const Cycle& cycle, Instruction& end) {
    Block* stepping = end.block();
    Block* latch = stepping->splitBefore(end);
    Builder restart(*stepping->splitEdgeTo(*latch)->terminator());
    const auto carry = [&](Value* first) {
      Instruction* phi = Builder(*loop_.header()->first()).phi(first->type());
      phi->addPair(first, entry_.block());
      return phi;
    };
    const auto close = [&](Instruction* phi, Value* usually, Value* onRestart) {
      Instruction* next = Builder(*latch->first()).phi(phi->type());
      next->addPair(usually, stepping);
      next->addPair(onRestart, &restart.block());
      phi->addPair(next, latch);
    };
    Instruction* remainder = carry(cycle.firstRemainder);
    Instruction* quotient = carry(cycle.firstQuotient);
    Builder builder(*stepping->terminator());
    Value* stepped = advance(builder, remainder, 1);
    close(remainder, stepped, builder.integer(remainder->type().bits(), 0));
    close(quotient, quotient, advance(restart, quotient, 1));
    endWithBranch(*stepping, builder.binary(Op::ULt, stepped, cycle.period), latch,
                  &restart.block());
    for (Instruction* division : cycle.divisions)
      division->replaceWith(isQuotient(division)
                                ? quotient
                                : Builder(*division).resize(remainder, cycle.counter->bits));
  }

  Nest& nest_;
  const Loop& loop_;
  scev::Evolution& evolution_;
  Expander expander_;
  Instruction& entry_;
  std::vector<Cycle> cycles_;
};

} // namespace

Changed countRemainders(Function& function, PassContext& context) {
  if (std::ranges::none_of(function.instructions(), isDivision, &Instruction::op))
    return Changed::No;
  return visitLoops(function, context, Order::InnerFirst,
                    [](Nest& nest, const Loop& loop) { return Remainders(nest, loop).run(); });
}

} // namespace brisk
