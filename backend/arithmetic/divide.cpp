// The ways to divide. Signed division divides the magnitudes, and then restores the signs.
#include "backend/arithmetic/strategy.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk {

namespace {

Strategy byRoutine(const RuntimeRoutine& routine, RoutineStyle style, unsigned dividend,
                   unsigned divisor) {
  return {fmt::format("a {} {}-by-{}-bit routine", nameOf(style), 8 * dividend, 8 * divisor),
          [=, &routine](Emitter& emit, const Term& a, const Term& b) {
            const std::vector<Term> pieces = emit.call(
                emit.library().routine(routine, dividend, divisor), {a, b}, {dividend, divisor});
            return Answer{pieces[0], pieces[1]};
          }};
}

void addRoutines(Strategies& strategies, unsigned dividend, unsigned divisor) {
  dividend = routineWidth(std::max(dividend, divisor));
  for (const RoutineStyle style : routineStyles)
    if (const RuntimeRoutine* routine = findDivide(style, dividend, divisor))
      strategies.push_back(byRoutine(*routine, style, dividend, divisor));
}

/// For divisors too wide for a routine's frame. The remainder never reaches the top bit before it
/// is doubled, since it holds fewer bits than the dividend until the last step.
Answer divideInLoop(Emitter& emit, const Term& dividend, const Term& divisor) {
  Term quotient = dividend;
  Term remainder = emit.constant(dividend.bytes(), 0);
  Term steps = emit.constant(1, dividend.range.bits());
  emit.repeat(dividend.range.bits(), {&quotient, &remainder, &steps}, [&] {
    remainder = emit.shift(Op::Shl, remainder, 1);
    emit.when(emit.isNegative(quotient), {&remainder},
              [&] { remainder = emit.binary(Op::Or, remainder, 1); });
    quotient = emit.shift(Op::Shl, quotient, 1);
    emit.when(emit.binary(Op::UGe, remainder, divisor), {&quotient, &remainder}, [&] {
      remainder = emit.binary(Op::Sub, remainder, divisor);
      quotient = emit.binary(Op::Or, quotient, 1);
    });
    steps = emit.binary(Op::Sub, steps, 1);
    return emit.binary(Op::Ne, steps, 0);
  });
  return {quotient, remainder};
}

/// Ways that are right for any unsigned operands of this width.
Strategies generalStrategies(unsigned bytes) {
  Strategies strategies;
  addRoutines(strategies, bytes, bytes);
  if (strategies.empty())
    strategies.push_back({"a loop", divideInLoop});
  return strategies;
}

Strategies unsignedStrategies(const Range& dividend, const Range& divisor, bool wantsRemainder) {
  Strategies strategies = inlineDivideStrategies(dividend, divisor, wantsRemainder);
  if (std::has_single_bit(divisor.onlyValue().value_or(0)))
    return strategies;
  const unsigned bytes = dividend.bits() / 8;
  if (unsignedBytes(dividend) < bytes || unsignedBytes(divisor) < bytes)
    addRoutines(strategies, unsignedBytes(dividend), unsignedBytes(divisor));
  addRoutines(strategies, bytes, bytes);
  return strategies;
}

Range magnitudesOf(const Range& range) {
  const WideInt least = range.signedMin();
  const WideInt most = range.signedMax();
  return range.isNonNegative()
             ? range
             : Range::between(range.bits(), most < 0 ? -most : 0, std::max(-least, most));
}

Term magnitudeOf(Emitter& emit, const Term& value) {
  const Term narrow = emit.resize(value, signedBytes(value.range));
  const Term magnitude = emit.negatedIf(emit.isNegative(narrow), narrow);
  return {emit.resize(magnitude, value.bytes()).value, magnitudesOf(value.range)};
}

Strategy withSigns(const Problem& problem, const Strategy& inner) {
  return {inner.name, [=](Emitter& emit, const Term& a, const Term& b) {
            const auto topByte = [&](const Term& term) {
              return term.range.isNonNegative() ? emit.constant(1, 0)
                                                : emit.slice(term, signedBytes(term.range) - 1, 1);
            };
            const Term dividendSign = topByte(a);
            const Term quotientSign = emit.binary(Op::Xor, dividendSign, topByte(b));
            const Term dividend = magnitudeOf(emit, a);
            Answer answer = inner.emit(emit, dividend, magnitudeOf(emit, b));
            const auto restore = [&](Term& magnitude, const Term& sign) {
              magnitude = emit.negatedIf(emit.isNegative(sign), emit.resize(magnitude, a.bytes()));
            };
            if (problem.wantsResult)
              restore(answer.result, quotientSign);
            if (problem.wantsRemainder)
              restore(answer.remainder, dividendSign);
            return answer;
          }};
}

/// A shift rounds down, so a negative dividend is first raised to round towards zero.
Answer shiftTowardsZero(Emitter& emit, const Term& dividend, const Term& divisor) {
  const std::uint64_t mask = divisor.range.unsignedMin() - 1;
  Term raised = dividend;
  emit.when(emit.isNegative(dividend), {&raised},
            [&] { raised = emit.binary(Op::Add, raised, mask); });
  return {emit.shift(Op::AShr, raised, std::bit_width(mask)),
          emit.binary(Op::Sub, dividend, emit.binary(Op::And, raised, ~mask))};
}

} // namespace

Strategies divideStrategies(const Problem& problem) {
  const bool isSigned =
      problem.op == Op::SDiv && !(problem.a.isNonNegative() && problem.b.isNonNegative());
  Strategies strategies;
  if (isSigned) {
    for (const Strategy& inner : unsignedStrategies(
             magnitudesOf(problem.a), magnitudesOf(problem.b), problem.wantsRemainder))
      strategies.push_back(withSigns(problem, inner));
  } else {
    strategies = unsignedStrategies(problem.a, problem.b, problem.wantsRemainder);
  }
  if (const std::optional<Strategy> table = tabulated(problem))
    strategies.push_back(*table);
  if (problem.b.isNonNegative() && std::has_single_bit(problem.b.onlyValue().value_or(0))) {
    if (isSigned)
      strategies.push_back({"a shift", shiftTowardsZero});
    return strategies;
  }

  Problem general = problem;
  general.op = isSigned ? Op::SDiv : Op::UDiv;
  general.wantsResult = general.wantsRemainder = true;
  if (isSigned || problem.bytes() > 4)
    for (const Strategy& inner : generalStrategies(problem.bytes()))
      strategies.push_back(outlined(general, isSigned ? withSigns(general, inner) : inner));
  return strategies;
}

} // namespace brisk
