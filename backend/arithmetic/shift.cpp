// The ways to shift.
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

/// Each byte of the result takes the top of one byte and the bottom of the next from tables.
Strategy byteShiftTables(const Problem& problem, int count) {
  // A left shift is a right shift that starts below the lowest byte.
  const int start = problem.op == Op::Shl ? -count : count;
  const int skipped = start >> 3, places = start & 7;
  const bool isSigned = problem.op == Op::AShr && !problem.a.isNonNegative();
  const int sources = isSigned ? signedBytes(problem.a) : unsignedBytes(problem.a);
  const int results =
      isSigned ? sources - skipped : std::min<int>(sources - skipped, problem.bytes());
  return {"tables for each byte", [=](Emitter& emit, const Term& value, const Term&) {
            const auto part = [&](int source, bool isTop) {
              if (source < 0 || source >= sources)
                return emit.constant(1, 0);
              const Term byte = emit.slice(value, source, 1);
              const bool hasSign = isSigned && source == sources - 1;
              const int size = byte.range.unsignedMax() < 64 ? byte.range.unsignedMax() + 1 : 256;
              std::vector<std::uint64_t> entries;
              entries.reserve(size);
              for (int entry = 0; entry < size; ++entry)
                entries.push_back(isTop ? (hasSign && entry >= 128 ? entry - 256 : entry) >> places
                                        : entry << (8 - places));
              return emit.lookUp("shift_table", byte, entries, 1);
            };
            Term result = emit.constant(results, 0);
            for (int place = 0; place < results; ++place) {
              const Term top = part(place + skipped, true);
              const Term byte = emit.binary(Op::Or, top, part(place + skipped + 1, false));
              result = emit.binary(Op::Or, result,
                                   emit.shift(Op::Shl, emit.resize(byte, results), 8 * place));
            }
            return Answer{emit.resize(result, problem.bytes(), isSigned)};
          }};
}

Strategies constantShiftStrategies(const Problem& problem, unsigned count) {
  const auto plain = [=](Emitter& emit, const Term& value, const Term&) {
    return Answer{emit.shift(problem.op, value, count)};
  };
  Strategies strategies{{"a shift", plain, true}};
  if (count % 8 != 0 && workingBytes(problem) > count / 8 + 1)
    strategies.push_back(byteShiftTables(problem, count));
  return strategies;
}

} // namespace

Strategies shiftStrategies(const Problem& problem) {
  if (const auto count = problem.b.onlyValue(); count && *count < problem.a.bits())
    return constantShiftStrategies(problem, *count);
  const unsigned bits = problem.a.bits();
  // A count that can just reach the width, as in `x << (8 - n)`, does so often.
  const unsigned usual =
      problem.b.possibleOnes() & (problem.b.unsignedMax() == bits ? 255 : usualCounts(problem));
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
