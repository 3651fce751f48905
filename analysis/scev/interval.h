/// A run of whole numbers. As the bounds of an n-bit value it stands for its members modulo 2^n,
/// so one interval serves both the signed and the unsigned reading, and its arithmetic is exact.
#pragma once

#include "ir/opcode.h"

#include <gmpxx.h>

#include <optional>

namespace brisk::scev {

struct Interval {
  mpz_class low, high;

  /// Every value of a type.
  static Interval all(unsigned bits, bool isSigned = false);
  /// The values that stand in `comparison` to some member of `other`. It may be empty.
  static Interval satisfying(Op comparison, const Interval& other, unsigned bits);

  [[nodiscard]] mpz_class span() const { return high - low; }
  [[nodiscard]] bool isEmpty() const { return high < low; }
  [[nodiscard]] bool isWithin(const Interval& other) const {
    return other.low <= low && high <= other.high;
  }
  /// The multiple of 2^bits whose addition brings every member into the type, if there is one.
  [[nodiscard]] std::optional<mpz_class> shiftInto(unsigned bits, bool isSigned) const;
  /// The bounds of the members once wrapped to the type.
  [[nodiscard]] Interval read(unsigned bits, bool isSigned = false) const;
  /// An interval that holds all that the two have in common modulo 2^bits.
  [[nodiscard]] Interval meet(const Interval& other, unsigned bits) const;
};

Interval operator+(const Interval& a, const Interval& b);
Interval operator+(const Interval& a, const mpz_class& b);
Interval operator-(const Interval& a, const Interval& b);
Interval operator*(const Interval& a, const Interval& b);

} // namespace brisk::scev
