// The ways to shift by a count that varies.
#include "backend/arithmetic/strategy.h"

#include <algorithm>

namespace brisk {

namespace {

/// Counts from the width up all give the same result, so the width stands for them.
Range clampedRange(const Range& count, unsigned bits) {
  return Range::between(8, std::min<std::uint64_t>(count.unsignedMin(), bits), bits);
}

Strategy withCountClamped(const Strategy& inner) {
  return {inner.name, [=](Emitter& emit, const Term& value, const Term& count) {
            constexpr double rarely = 0.01;
            const unsigned bits = value.range.bits();
            Term clamped = count;
            emit.when(
                emit.binary(Op::UGt, count, bits), {&clamped},
                [&] { clamped = emit.constant(1, bits); }, rarely);
            return inner.emit(emit, value, {clamped.value, clampedRange(count.range, bits)});
          }};
}

/// A right shift never needs the bytes that only repeat a zero or the sign.
unsigned workingBytes(const Problem& problem) {
  if (problem.op == Op::Shl)
    return unsignedBytes(binaryRange(Op::Shl, problem.a, problem.b));
  return problem.op == Op::AShr ? signedBytes(problem.a) : unsignedBytes(problem.a);
}

/// The bits of a count that is within the width. The others are rarely set.
unsigned usualCounts(const Problem& problem) { return std::bit_ceil(problem.a.bits()) - 1; }

/// Shifts by a constant for each bit in `tested` that the count has, and one place at a time for
/// the rest of the count.
Strategy staged(const Problem& problem, std::uint8_t tested) {
  return {tested == 0 ? "a loop" : "a shift for each bit of the count",
          [=](Emitter& emit, const Term& operand, const Term& count) {
            Term value = emit.resize(operand, workingBytes(problem));
            for (unsigned step = 128; step != 0; step /= 2)
              if ((tested & step) != 0)
                emit.when(emit.binary(Op::Ne, emit.binary(Op::And, count, step), 0), {&value},
                          [&] { value = emit.shift(problem.op, value, step); });

            const Term left = tested == 0 ? count : emit.binary(Op::And, count, ~tested);
            const double trips = (left.range.possibleOnes() & usualCounts(problem)) / 2.0;
            value = emit.shiftInLoop(problem.op, value, left, trips);
            return Answer{emit.resize(value, problem.bytes(), problem.op == Op::AShr)};
          }};
}

} // namespace

Strategies shiftStrategies(const Problem& problem) {
  const unsigned bits = problem.a.bits();
  const unsigned usual = problem.b.possibleOnes() & usualCounts(problem);
  Strategies strategies{staged(problem, 0)};
  for (const unsigned lowest : {8, 4, 1})
    if (const std::uint8_t tested = usual & -lowest; tested != 0)
      strategies.push_back(staged(problem, tested));

  if (const std::optional<Strategy> table = tabulated(problem))
    strategies.push_back(*table);
  if (problem.b.unsignedMax() > bits) {
    Problem clamped = problem;
    clamped.b = clampedRange(problem.b, bits);
    if (const std::optional<Strategy> table = tabulated(clamped); table && problem.a.onlyValue())
      strategies.push_back(withCountClamped(*table));
  }
  return strategies;
}

} // namespace brisk
