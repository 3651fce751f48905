// Unsigned division without a routine: by a constant, or with a quotient of few bits.
#include "backend/arithmetic/strategy.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk {

namespace {

constexpr unsigned mostConstantSteps = 16, mostVariableSteps = 6;

unsigned quotientBits(const Range& dividend, const Range& divisor) {
  return std::bit_width(dividend.unsignedMax() / std::max<std::uint64_t>(divisor.unsignedMin(), 1));
}

Answer shiftAndMask(Emitter& emit, const Term& dividend, const Term& divisor) {
  const std::uint64_t mask = divisor.range.unsignedMin() - 1;
  return {emit.shift(Op::LShr, dividend, std::bit_width(mask)),
          emit.binary(Op::And, dividend, mask)};
}

/// Takes off each multiple of the divisor by a power of two that fits, from the greatest down.
/// The remainder narrows as it goes.
Answer ladder(Emitter& emit, const Term& dividend, const Term& divisor) {
  const unsigned steps = quotientBits(dividend.range, divisor.range);
  Term remainder = emit.narrow(dividend);
  Term quotient = emit.constant(std::max(1U, (steps + 7) / 8), 0);
  if (steps == 0)
    return {quotient, remainder};
  const unsigned multipleBytes = (divisor.range.unsignedBits() + steps - 1 + 7) / 8;
  Term multiple = emit.shift(Op::Shl, emit.resize(divisor, multipleBytes), steps - 1);
  for (unsigned place = steps; place-- > 0;) {
    emit.when(emit.binary(Op::UGe, remainder, multiple), {&remainder, &quotient}, [&] {
      remainder = emit.binary(Op::Sub, remainder, emit.resize(multiple, remainder.bytes()));
      quotient = emit.binary(Op::Or, quotient, std::uint64_t{1} << place);
    });
    const std::uint64_t most =
        std::min(dividend.range.unsignedMax(), multiple.range.unsignedMax() - 1);
    remainder = emit.narrow({remainder.value, Range::between(remainder.range.bits(), 0, most)});
    if (place > 0)
      multiple = emit.narrow(emit.shift(Op::LShr, multiple, 1));
  }
  return {quotient, remainder};
}

/// Tables give the quotient and remainder for the high byte. What is left needs few steps.
Answer highByteTables(Emitter& emit, const Term& dividend, const Term& divisor) {
  const Term high = emit.slice(dividend, 1, 1);
  std::vector<std::uint64_t> quotients, remainders;
  for (std::uint64_t part = 0; part <= dividend.range.unsignedMax(); part += 256) {
    quotients.push_back(part / divisor.range.unsignedMin());
    remainders.push_back(part % divisor.range.unsignedMin());
  }
  const Term carried = emit.lookUp("urem_table", high, remainders, 2);
  const Answer rest =
      ladder(emit, emit.binary(Op::Add, carried, emit.resize(dividend, 1)), divisor);
  return {emit.binary(Op::Add, emit.lookUp("udiv_table", high, quotients, 2), rest.result),
          rest.remainder};
}

/// Long division by bytes, for a divisor up to 128. What the remainder so far adds to the next
/// digit, and what it leaves over, both come from tables.
Answer digitTables(Emitter& emit, const Term& dividend, const Term& divisor) {
  const std::uint64_t by = divisor.range.unsignedMin();
  const auto lookUp = [&](Op op, const Term& index, unsigned count, unsigned scale) {
    std::vector<std::uint64_t> entries;
    entries.reserve(count);
    for (std::uint64_t i = 0; i < count; ++i)
      entries.push_back(op == Op::UDiv ? i * scale / by : i * scale % by);
    return emit.lookUp(fmt::format("{}_table", nameOf(op)), index, entries, 1);
  };
  const unsigned bytes = unsignedBytes(dividend.range);
  Term quotient = emit.constant(bytes, 0);
  Term remainder;
  for (unsigned place = bytes; place-- > 0;) {
    Term byte = emit.slice(dividend, place, 1);
    Term digit = emit.constant(1, 0);
    if (place + 1 < bytes) {
      const Term sum =
          emit.binary(Op::Add, emit.resize(byte, 2), lookUp(Op::URem, remainder, by, 256));
      digit = lookUp(Op::UDiv, remainder, by, 256);
      byte = emit.resize(sum, 1);
      const auto carry = [&] {
        byte = emit.binary(Op::Add, byte, 256 % by);
        digit = emit.binary(Op::Add, digit, 256 / by);
      };
      emit.when(emit.binary(Op::Ne, emit.slice(sum, 1, 1), 0), {&byte, &digit}, carry, by / 512.0);
    }
    digit = emit.binary(Op::Add, digit, lookUp(Op::UDiv, byte, 256, 1));
    quotient =
        emit.binary(Op::Or, quotient, emit.shift(Op::Shl, emit.resize(digit, bytes), 8 * place));
    remainder = lookUp(Op::URem, byte, 256, 1);
  }
  return {quotient, remainder};
}

/// For a constant dividend: the bits of the quotient so far pick the greatest divisor for which
/// the next bit is set. It gives no remainder.
Answer searchThresholds(Emitter& emit, const Term& dividend, const Term& divisor) {
  const unsigned steps = quotientBits(dividend.range, divisor.range);
  const Term narrow = emit.narrow(divisor);
  Term quotient = emit.constant(1, 0);
  for (unsigned step = 0; step < steps; ++step) {
    std::vector<std::uint64_t> limits;
    limits.reserve(1U << step);
    for (std::uint64_t known = 0; known < 1U << step; ++known)
      limits.push_back(
          std::min(dividend.range.unsignedMin() / ((2 * known + 1) << (steps - 1 - step)),
                   lowBits(narrow.range.bits())));
    const Term limit = emit.lookUp("udiv_limits", quotient, limits, narrow.bytes());
    const Term bit = emit.resize(emit.binary(Op::UGe, limit, narrow), 1);
    quotient = emit.binary(Op::Or, emit.shift(Op::Shl, quotient, 1), bit);
  }
  return {quotient};
}

/// Multiplies by the shortest fraction that is near enough to the divisor's reciprocal to give
/// every quotient exactly. Shifting right between the adds keeps the sum one bit wider at most.
Answer reciprocal(Emitter& emit, const Term& dividend, const Term& divisor) {
  const std::uint64_t by = divisor.range.unsignedMin();
  unsigned places = 0;
  const auto numerator = [&] { return ((std::uint64_t{1} << places) + by - 1) / by; };
  while ((numerator() * by - (std::uint64_t{1} << places)) * dividend.range.unsignedMax() >>
             places !=
         0)
    ++places;

  const unsigned sumBytes = (dividend.range.unsignedBits() + 1 + 7) / 8;
  const Term addend = emit.resize(dividend, sumBytes);
  Term sum = emit.constant(sumBytes, 0);
  unsigned owedShifts = 0;
  for (unsigned place = 0; place < places; ++place, ++owedShifts)
    if ((numerator() >> place & 1) != 0)
      sum = emit.binary(Op::Add, emit.shift(Op::LShr, sum, std::exchange(owedShifts, 0)), addend);
  const Term quotient = emit.shift(Op::LShr, sum, owedShifts);

  const unsigned bytes = unsignedBytes(divisor.range);
  const Term whole =
      shiftAddStrategies(by, bytes).front().emit(emit, emit.resize(quotient, bytes), {}).result;
  return {quotient, emit.binary(Op::Sub, emit.resize(dividend, bytes), whole)};
}

} // namespace

Strategies inlineDivideStrategies(const Range& dividend, const Range& divisor,
                                  bool wantsRemainder) {
  const std::uint64_t constant = divisor.onlyValue().value_or(0);
  if (std::has_single_bit(constant))
    return {{"a shift", shiftAndMask}};
  Strategies strategies;
  const unsigned steps = quotientBits(dividend, divisor);
  if (divisor.unsignedMax() != 0 && steps + divisor.unsignedBits() <= 64 &&
      steps <= (constant != 0 ? mostConstantSteps : mostVariableSteps))
    strategies.push_back({"a subtraction for each bit", ladder});
  if (dividend.onlyValue() && !wantsRemainder && steps <= 8)
    strategies.push_back({"a search of a table", searchThresholds});
  if (constant != 0 && constant <= 128 && unsignedBytes(dividend) > 1)
    strategies.push_back({"tables for each byte", digitTables});
  if (constant == 0 || constant > dividend.unsignedMax() || unsignedBytes(dividend) > 2)
    return strategies;
  strategies.push_back({"a reciprocal", reciprocal});
  if (unsignedBytes(dividend) == 2)
    strategies.push_back({"tables for the high byte", highByteTables});
  return strategies;
}

} // namespace brisk
