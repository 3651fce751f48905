#include "analysis/attributes/pointers/offsets.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace brisk::facts {

namespace {

int floorModulo(int value, int divisor) { return (value % divisor + divisor) % divisor; }

/// The remainders of every number that differs from a member by a multiple of the step.
Offsets congruenceClass(const Offsets& offsets, int period) {
  const int step = std::gcd(offsets.step, period);
  return Offsets::upTo(floorModulo(offsets.low, step), period - 1, step);
}

} // namespace

Offsets Offsets::upTo(int low, int limit, int step) {
  if (step == 0 || limit - low < step)
    return at(low);
  return {low, limit - (limit - low) % step, step};
}

Offsets Offsets::multiples(int step, int period) {
  return upTo(0, period - 1, std::gcd(step, period));
}

bool Offsets::contains(const Offsets& other) const { return hull(other) == *this; }

Offsets Offsets::hull(const Offsets& other) const {
  return {std::min(low, other.low), std::max(high, other.high),
          std::gcd(std::gcd(step, other.step), low - other.low)};
}

std::optional<Offsets> Offsets::clipped(int least, int most) const {
  const int first = low >= least || isSingle() ? low : least + floorModulo(low - least, step);
  const int limit = std::min(high, most);
  if (first < least || first > limit)
    return std::nullopt;
  return upTo(first, limit, step);
}

Offsets Offsets::modulo(int period) const {
  if (low >= 0 && high < period)
    return *this;
  const Offsets shifted = *this + at(floorModulo(low, period) - low);
  return shifted.high < period ? shifted : congruenceClass(*this, period);
}

Offsets Offsets::widened(const Offsets& other, int period) const {
  const Offsets both = hull(other);
  return isSingle() || both == *this ? both : congruenceClass(both, period);
}

Offsets Offsets::operator+(const Offsets& other) const {
  return {low + other.low, high + other.high, std::gcd(step, other.step)};
}

std::optional<Offsets> overlap(const Footprint& origin, const Footprint& other, int period) {
  const Offsets distances = other.starts + -origin.starts;
  const int least = 1 - other.size;
  const int most = origin.size - 1;
  if (-least > period || most > period) {
    const int step = std::gcd(distances.step, period);
    return Offsets::upTo(least + floorModulo(distances.low - least, step), most, step);
  }
  std::optional<Offsets> found;
  for (const int periods : {-1, 0, 1})
    if (const auto part = (distances + Offsets::at(periods * period)).clipped(least, most))
      found = found ? found->hull(*part) : part;
  return found;
}

bool coincideOrMiss(const Footprint& a, const Footprint& b, int period) {
  const std::optional<Offsets> distances = overlap(a, b, period);
  return !distances || (a.size == b.size && *distances == Offsets::at(0));
}

std::string describe(const Offsets& offsets) {
  if (offsets.isSingle())
    return std::to_string(offsets.low);
  return fmt::format("{}..{}/{}", offsets.low, offsets.high, offsets.step);
}

} // namespace brisk::facts
