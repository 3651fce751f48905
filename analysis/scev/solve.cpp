#include "analysis/scev/solve.h"

namespace brisk::scev {

namespace {

constexpr unsigned mostWraps = 300;

/// The least k with `low <= step * k mod modulus <= high`, where 0 <= low <= high < modulus.
/// When no multiple lands there before wrapping, the number of wraps solves a problem of the same
/// form in the smaller modulus `step`, as in Euclid's algorithm.
std::optional<mpz_class> firstMultipleIn(const mpz_class& step, const mpz_class& modulus,
                                         const mpz_class& low, const mpz_class& high) {
  if (low == 0)
    return 0;
  if (step == 0)
    return std::nullopt;
  mpz_class direct = (low + step - 1) / step;
  if (direct * step <= high)
    return direct;
  const auto wraps = firstMultipleIn(modulus % step, step, step - high % step, step - low % step);
  if (!wraps)
    return std::nullopt;
  return (low + modulus * *wraps + step - 1) / step;
}

/// The least k in [low, high] that passes a test which, once passed, stays passed; or high + 1.
template <class Test>
mpz_class bisect(mpz_class low, mpz_class high, Test passes) {
  while (low <= high) {
    const mpz_class middle = (low + high) / 2;
    if (passes(middle))
      high = middle - 1;
    else
      low = middle + 1;
  }
  return low;
}

struct Quadratic {
  mpz_class start, step, growth;

  [[nodiscard]] mpz_class at(const mpz_class& k) const {
    return start + step * k + growth * (k * (k - 1) / 2);
  }
};

/// Follows the unwrapped curve through the copies of the allowed set, [0, span] modulo 2^bits.
/// It is monotonic on each side of its turning point, so bisection finds where it leaves each.
std::optional<mpz_class> firstAbove(const Quadratic& curve, const mpz_class& span, unsigned bits) {
  const mpz_class last = Interval::all(bits).high;
  const mpz_class turn = bisect(0, last, [&](const mpz_class& k) {
    return sgn(curve.step + curve.growth * k) * sgn(curve.growth) >= 0;
  });
  mpz_class k = 0;
  for (unsigned wraps = 0; wraps < mostWraps && k <= last; ++wraps) {
    const mpz_class wrapped = wrapUnsigned(curve.at(k), bits);
    if (wrapped > span)
      return k;
    const mpz_class floor = curve.at(k) - wrapped;
    k = bisect(k + 1, k < turn ? turn : last, [&](const mpz_class& later) {
      const mpz_class height = curve.at(later) - floor;
      return height < 0 || height > span;
    });
  }
  return std::nullopt;
}

} // namespace

std::optional<mpz_class> firstIterationOutside(Expr recurrence, const Interval& allowed) {
  const unsigned bits = recurrence->bits;
  const mpz_class modulus = mpz_class(1) << bits;
  if (!recurrence->start()->isConstant() || allowed.span() >= modulus - 1)
    return std::nullopt;
  const mpz_class start = wrapUnsigned(recurrence->start()->constant - allowed.low, bits);
  if (start > allowed.span())
    return 0;

  const Expr step = recurrence->step();
  if (step->isConstant())
    return firstMultipleIn(step->constant, modulus, allowed.span() + 1 - start,
                           modulus - 1 - start);
  if (step->recursIn(*recurrence->loop) && step->start()->isConstant() &&
      step->step()->isConstant())
    return firstAbove({start, step->start()->signedConstant(), step->step()->signedConstant()},
                      allowed.span(), bits);
  return std::nullopt;
}

} // namespace brisk::scev
