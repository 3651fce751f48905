#include "analysis/scev/dependence.h"

namespace brisk::scev {

namespace {

/// Within this many bytes, distances modulo 2^16 are the true ones.
constexpr long longestTravel = 0x7f00;

Interval independent() { return {1, 0}; }

mpz_class floorOf(const mpz_class& dividend, const mpz_class& divisor) {
  mpz_class result;
  mpz_fdiv_q(result.get_mpz_t(), dividend.get_mpz_t(), divisor.get_mpz_t());
  return result;
}

} // namespace

std::optional<Interval> dependenceDistances(Evolution& evolution, const Loop& loop,
                                            const Instruction& first, const Instruction& second) {
  const Value* firstBase = evolution.baseOf(first.pointer());
  const Value* secondBase = evolution.baseOf(second.pointer());
  if (firstBase != secondBase && sizeOfObject(firstBase) && sizeOfObject(secondBase))
    return independent();

  const Expr from = evolution.addressOf(first);
  const Expr gap = evolution.addressOf(second) - from;
  const Interval overlapping{1 - mpz_class(second.accessType().size()),
                             mpz_class(first.accessType().size()) - 1};
  if (!evolution.isInvariant(gap, loop))
    return std::nullopt;
  // The second access in iteration i + k lies `gap + k * stride` past the first in iteration i.
  const Interval travel = overlapping - evolution.bounds(gap, loop.header()).read(16, true);
  const bool mayCoincide = travel.low <= 0 && travel.high >= 0;
  if (evolution.isInvariant(from, loop))
    return mayCoincide ? std::nullopt : std::optional(independent());
  if (!from->hasConstantStepIn(loop))
    return std::nullopt;

  const mpz_class stride = from->step()->signedConstant();
  const auto most = evolution.tripCount(loop).most;
  if (!most || abs(stride) * *most > longestTravel || travel.span() > longestTravel)
    return std::nullopt;
  const Interval forward = travel * Interval{sgn(stride), sgn(stride)};
  return Interval{std::max<mpz_class>(-floorOf(-forward.low, abs(stride)), -*most),
                  std::min<mpz_class>(floorOf(forward.high, abs(stride)), *most)};
}

} // namespace brisk::scev
