#include "analysis/scev/interval.h"

#include "ir/constant.h"

#include <algorithm>

namespace brisk::scev {

Interval Interval::all(unsigned bits, bool isSigned) {
  const mpz_class modulus = mpz_class(1) << bits;
  const mpz_class low = isSigned ? mpz_class(-modulus / 2) : 0;
  return {low, low + modulus - 1};
}

Interval Interval::satisfying(Op comparison, const Interval& other, unsigned bits) {
  const bool isSigned = isSignedComparison(comparison);
  Interval type = all(bits, isSigned);
  const Interval bound = other.read(bits, isSigned);
  switch (toUnsigned(comparison)) {
  case Op::Eq: return other;
  case Op::Ne: return other.span() == 0 ? Interval{other.low + 1, other.low + type.high} : type;
  case Op::ULt: return {type.low, bound.high - 1};
  case Op::ULe: return {type.low, bound.high};
  case Op::UGt: return {bound.low + 1, type.high};
  default: return {bound.low, type.high};
  }
}

std::optional<mpz_class> Interval::shiftInto(unsigned bits, bool isSigned) const {
  mpz_class shift = (isSigned ? wrapSigned(low, bits) : wrapUnsigned(low, bits)) - low;
  if (high + shift > all(bits, isSigned).high)
    return std::nullopt;
  return shift;
}

Interval Interval::read(unsigned bits, bool isSigned) const {
  const auto shift = shiftInto(bits, isSigned);
  return shift ? *this + *shift : all(bits, isSigned);
}

Interval Interval::meet(const Interval& other, unsigned bits) const {
  const Interval& smaller = span() <= other.span() ? *this : other;
  const Interval& larger = span() <= other.span() ? other : *this;
  const mpz_class modulus = mpz_class(1) << bits;
  if (smaller.isEmpty())
    return larger;
  if (larger.span() >= modulus - 1)
    return smaller;

  // Two copies of the larger one can overlap the smaller: one at each of its ends.
  const mpz_class from = smaller.low - wrapUnsigned(smaller.low - larger.low, bits);
  const bool coversLow = from + larger.span() >= smaller.low;
  const bool reachesHigh = from + modulus <= smaller.high;
  if (coversLow == reachesHigh)
    return smaller;
  if (coversLow)
    return {smaller.low, std::min<mpz_class>(smaller.high, from + larger.span())};
  return {from + modulus, smaller.high};
}

Interval operator+(const Interval& a, const Interval& b) {
  return {a.low + b.low, a.high + b.high};
}

Interval operator+(const Interval& a, const mpz_class& b) { return {a.low + b, a.high + b}; }

Interval operator-(const Interval& a, const Interval& b) {
  return {a.low - b.high, a.high - b.low};
}

Interval operator*(const Interval& a, const Interval& b) {
  auto [low, high] =
      std::minmax<mpz_class>({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {std::move(low), std::move(high)};
}

} // namespace brisk::scev
