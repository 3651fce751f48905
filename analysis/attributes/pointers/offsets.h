/// Sets of byte offsets, as intervals with a stride. Offsets into an object are kept modulo its
/// period, so one set can mean "the member array of any element".
#pragma once

#include <compare>
#include <optional>
#include <string>

namespace brisk::facts {

/// `low`, `low + step`, ... `high`. The step is 0 exactly when there is one offset.
struct Offsets {
  int low = 0, high = 0, step = 0;

  static Offsets at(int offset) { return {offset, offset, 0}; }
  /// From `low` by `step`, as far as `limit` allows.
  static Offsets upTo(int low, int limit, int step);
  /// The remainders modulo `period` of all multiples of `step`.
  static Offsets multiples(int step, int period);

  [[nodiscard]] bool isSingle() const { return step == 0; }
  [[nodiscard]] bool contains(const Offsets& other) const;
  [[nodiscard]] Offsets hull(const Offsets& other) const;
  [[nodiscard]] std::optional<Offsets> clipped(int least, int most) const;
  /// Covers the remainders of these offsets.
  [[nodiscard]] Offsets modulo(int period) const;
  /// Covers both sets of remainders, and grows fast enough that repeating it soon changes nothing.
  [[nodiscard]] Offsets widened(const Offsets& other, int period) const;

  Offsets operator+(const Offsets& other) const;
  Offsets operator-() const { return {-high, -low, step}; }
  auto operator<=>(const Offsets&) const = default;
};

/// The bytes that an access may touch: `size` of them, from any one of `starts`.
struct Footprint {
  Offsets starts;
  int size;

  auto operator<=>(const Footprint&) const = default;
};

/// The size of an access that may run to the end of its object.
inline constexpr int anySize = 0x10000;

/// Where `other` may start, counted from the start of `origin`, when the two overlap.
std::optional<Offsets> overlap(const Footprint& origin, const Footprint& other, int period);
/// Whether the two touch the very same bytes whenever they overlap.
bool coincideOrMiss(const Footprint& a, const Footprint& b, int period);

std::string describe(const Offsets& offsets);

} // namespace brisk::facts
