/// What each operation makes of ranges. Most are worked out in both readings and bit by bit,
/// and the answers intersected.
#include "analysis/range.h"

#include <algorithm>
#include <bit>

namespace brisk {

namespace {

Range spanning(unsigned bits, std::initializer_list<WideInt> extremes) {
  return Range::between(bits, std::min(extremes), std::max(extremes));
}

Range atMost(unsigned bits, WideInt max) { return Range::between(bits, 0, max); }

/// A bit of a sum is known where both inputs and the carry are. The carries of the least and the
/// greatest sums bracket all the others.
Range sumBits(const Range& a, std::uint64_t zeros, std::uint64_t ones, unsigned carry) {
  const std::uint64_t greatest = ~a.knownZeros() + ~zeros + carry;
  const std::uint64_t least = a.knownOnes() + ones + carry;
  const std::uint64_t knownCarries =
      ~(greatest ^ a.knownZeros() ^ zeros) | (least ^ a.knownOnes() ^ ones);
  const std::uint64_t known = (a.knownZeros() | a.knownOnes()) & (zeros | ones) & knownCarries;
  return Range::withBits(a.bits(), ~least & known, least & known);
}

Range sum(const Range& a, const Range& b) {
  return Range::between(a.bits(), WideInt{a.unsignedMin()} + b.unsignedMin(),
                        WideInt{a.unsignedMax()} + b.unsignedMax())
      .meet(Range::between(a.bits(), WideInt{a.signedMin()} + b.signedMin(),
                           WideInt{a.signedMax()} + b.signedMax()))
      .meet(sumBits(a, b.knownZeros(), b.knownOnes(), 0));
}

Range difference(const Range& a, const Range& b) {
  return Range::between(a.bits(), WideInt{a.unsignedMin()} - b.unsignedMax(),
                        WideInt{a.unsignedMax()} - b.unsignedMin())
      .meet(Range::between(a.bits(), WideInt{a.signedMin()} - b.signedMax(),
                           WideInt{a.signedMax()} - b.signedMin()))
      .meet(sumBits(a, b.knownOnes(), b.knownZeros(), 1));
}

Range product(const Range& a, const Range& b) {
  const unsigned bits = a.bits();
  const unsigned zeros = std::countr_one(a.knownZeros()) + std::countr_one(b.knownZeros());
  Range range = Range::withBits(bits, lowBits(zeros), 0);
  if (a.unsignedBits() + b.unsignedBits() < 126)
    range = range.meet(Range::between(bits, WideInt{a.unsignedMin()} * b.unsignedMin(),
                                      WideInt{a.unsignedMax()} * b.unsignedMax()));
  if (a.signedBits() + b.signedBits() < 126) {
    const WideInt low = a.signedMin();
    const WideInt high = a.signedMax();
    range = range.meet(spanning(bits, {low * b.signedMin(), low * b.signedMax(),
                                       high * b.signedMin(), high * b.signedMax()}));
  }
  return range;
}

/// For a divisor of one sign.
Range signedQuotient(const Range& a, WideInt min, WideInt max) {
  if (min > max)
    return Range::empty(a.bits());
  return spanning(a.bits(), {a.signedMin() / min, a.signedMin() / max, a.signedMax() / min,
                             a.signedMax() / max});
}

/// Dividing by zero gives any value, so it may as well give one that another divisor does.
Range division(Op op, const Range& a, const Range& b) {
  const unsigned bits = a.bits();
  if (b.unsignedMax() == 0)
    return Range::full(bits);
  const std::uint64_t least = std::max<std::uint64_t>(b.unsignedMin(), 1);
  switch (op) {
  case Op::UDiv:
    return Range::between(bits, a.unsignedMin() / b.unsignedMax(), a.unsignedMax() / least);
  case Op::URem:
    return a.unsignedMax() < least ? a
                                   : atMost(bits, std::min(a.unsignedMax(), b.unsignedMax() - 1));
  case Op::SDiv:
    return signedQuotient(a, b.signedMin(), std::min<std::int64_t>(b.signedMax(), -1))
        .join(signedQuotient(a, std::max<std::int64_t>(b.signedMin(), 1), b.signedMax()));
  default: {
    const WideInt limit = std::max(-WideInt{b.signedMin()}, WideInt{b.signedMax()}) - 1;
    return Range::between(bits, std::clamp<WideInt>(a.signedMin(), -limit, 0),
                          std::clamp<WideInt>(a.signedMax(), 0, limit));
  }
  }
}

/// Bitwise operations keep the copies of the sign bit that both operands have.
Range logic(Op op, const Range& a, const Range& b) {
  const unsigned bits = a.bits();
  const WideInt half = WideInt{1} << (std::max(a.signedBits(), b.signedBits()) - 1);
  const Range extended = Range::between(bits, -half, half - 1);
  if (op == Op::And)
    return Range::withBits(bits, a.knownZeros() | b.knownZeros(), a.knownOnes() & b.knownOnes())
        .meet(atMost(bits, std::min(a.unsignedMax(), b.unsignedMax())))
        .meet(extended);
  const WideInt most = std::min<WideInt>(WideInt{a.unsignedMax()} + b.unsignedMax(), lowBits(bits));
  if (op == Op::Or)
    return Range::withBits(bits, a.knownZeros() & b.knownZeros(), a.knownOnes() | b.knownOnes())
        .meet(Range::between(bits, std::max(a.unsignedMin(), b.unsignedMin()), most))
        .meet(extended);
  return Range::withBits(bits, (a.knownZeros() & b.knownZeros()) | (a.knownOnes() & b.knownOnes()),
                         (a.knownZeros() & b.knownOnes()) | (a.knownOnes() & b.knownZeros()))
      .meet(atMost(bits, most))
      .meet(extended);
}

Range shiftBy(Op op, const Range& a, unsigned count) {
  const unsigned bits = a.bits();
  if (count >= bits && op != Op::AShr)
    return Range::constant(bits, 0);
  count = std::min(count, bits - 1);
  const std::uint64_t kept = lowBits(bits - count);
  switch (op) {
  case Op::Shl:
    return Range::withBits(bits, a.knownZeros() << count | lowBits(count), a.knownOnes() << count)
        .meet(product(a, Range::constant(bits, std::uint64_t{1} << count)));
  case Op::LShr:
    return Range::withBits(bits, a.knownZeros() >> count | ~kept, a.knownOnes() >> count)
        .meet(Range::between(bits, a.unsignedMin() >> count, a.unsignedMax() >> count));
  default:
    return Range::withBits(bits, a.knownZeros() >> count, a.knownOnes() >> count)
        .meet(Range::between(bits, a.signedMin() >> count, a.signedMax() >> count));
  }
}

Range shift(Op op, const Range& a, const Range& counts) {
  const unsigned last = std::min<std::uint64_t>(counts.unsignedMax(), a.bits());
  Range range = shiftBy(op, a, last);
  for (std::uint64_t count = counts.unsignedMin(); count < last; ++count)
    range = range.join(shiftBy(op, a, count));
  return range;
}

Range comparison(Op op, const Range& a, const Range& b) {
  if (constrain(op, a, b).isEmpty())
    return Range::constant(1, 0);
  return constrain(inverted(op), a, b).isEmpty() ? Range::constant(1, 1) : Range::full(1);
}

/// Only a value at an end of the interval can be taken out.
Range without(const Range& a, const Range& b) {
  const auto value = b.onlyValue();
  if (!value)
    return a;
  Range range = a;
  if (*value == a.unsignedMin() || *value == a.unsignedMax())
    range = constrain(*value == a.unsignedMin() ? Op::UGt : Op::ULt, range, b);
  if (b.signedMin() == a.signedMin() || b.signedMin() == a.signedMax())
    range = constrain(b.signedMin() == a.signedMin() ? Op::SGt : Op::SLt, range, b);
  return range;
}

} // namespace

Range binaryRange(Op op, const Range& a, const Range& b) {
  const unsigned bits = isComparison(op) ? 1 : a.bits();
  if (a.isEmpty() || b.isEmpty())
    return Range::empty(bits);
  if (a.bits() > 64)
    return Range::full(bits);
  switch (op) {
  case Op::Add: return sum(a, b);
  case Op::Sub:
  case Op::PtrDiff: return difference(a, b);
  case Op::Mul: return product(a, b);
  case Op::UDiv:
  case Op::SDiv:
  case Op::URem:
  case Op::SRem: return division(op, a, b);
  case Op::And:
  case Op::Or:
  case Op::Xor: return logic(op, a, b);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return shift(op, a, b);
  default: return comparison(op, a, b);
  }
}

Range castRange(Op op, const Range& value, unsigned toBits) {
  if (value.isEmpty())
    return Range::empty(toBits);
  if (value.bits() > 64)
    return Range::full(toBits);
  Range range = Range::withBits(toBits, value.knownZeros(), value.knownOnes());
  if (op != Op::SExt)
    range = range.meet(Range::between(toBits, value.unsignedMin(), value.unsignedMax()));
  if (op != Op::ZExt)
    range = range.meet(Range::between(toBits, value.signedMin(), value.signedMax()));
  return range;
}

Range constrain(Op comparison, const Range& a, const Range& b) {
  const unsigned bits = a.bits();
  if (b.isEmpty())
    return b;
  if (bits > 64)
    return a;
  const Range all = Range::full(bits);
  const auto within = [&](WideInt min, WideInt max) {
    return a.meet(Range::between(bits, min, max));
  };
  switch (comparison) {
  case Op::Eq: return a.meet(b);
  case Op::Ne: return without(a, b);
  case Op::ULt: return within(0, WideInt{b.unsignedMax()} - 1);
  case Op::ULe: return within(0, b.unsignedMax());
  case Op::UGt: return within(WideInt{b.unsignedMin()} + 1, all.unsignedMax());
  case Op::UGe: return within(b.unsignedMin(), all.unsignedMax());
  case Op::SLt: return within(all.signedMin(), WideInt{b.signedMax()} - 1);
  case Op::SLe: return within(all.signedMin(), b.signedMax());
  case Op::SGt: return within(WideInt{b.signedMin()} + 1, all.signedMax());
  default: return within(b.signedMin(), all.signedMax());
  }
}

} // namespace brisk
