/// A set of bit patterns, described by its bounds in both readings and by its known bits. The
/// three descriptions are kept as tight as each other allows. Nothing is known about values wider
/// than 64 bits.
#pragma once

#include "ir/opcode.h"
#include "ir/value.h"

#include <cstdint>
#include <optional>
#include <span>

namespace brisk {

/// Holds any sum or difference of 64-bit numbers in either reading.
using WideInt = __int128_t;

constexpr std::uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

class Range {
public:
  static Range full(unsigned bits);
  /// The range of a value that is never computed. Its bounds and known bits read as zero's.
  static Range empty(unsigned bits);
  static Range constant(unsigned bits, std::uint64_t value);
  /// The numbers from `min` to `max`, each wrapped to the width.
  static Range between(unsigned bits, WideInt min, WideInt max);
  static Range withBits(unsigned bits, std::uint64_t zeros, std::uint64_t ones);
  static Range from(unsigned bits, const Bounds& bounds);

  [[nodiscard]] unsigned bits() const { return bits_; }
  [[nodiscard]] std::uint64_t unsignedMin() const { return unsignedMin_; }
  [[nodiscard]] std::uint64_t unsignedMax() const { return unsignedMax_; }
  [[nodiscard]] std::int64_t signedMin() const { return signedMin_; }
  [[nodiscard]] std::int64_t signedMax() const { return signedMax_; }
  [[nodiscard]] std::uint64_t knownZeros() const { return knownZeros_; }
  [[nodiscard]] std::uint64_t knownOnes() const { return knownOnes_; }
  /// The bits that may be set.
  [[nodiscard]] std::uint64_t possibleOnes() const { return ~knownZeros_ & lowBits(bits_); }

  [[nodiscard]] bool isEmpty() const { return isEmpty_; }
  [[nodiscard]] bool isFull() const { return *this == full(bits_); }
  [[nodiscard]] bool isNonNegative() const { return signedMin_ >= 0; }
  [[nodiscard]] bool contains(std::uint64_t value) const;
  [[nodiscard]] std::optional<std::uint64_t> onlyValue() const;
  /// The fewest bits from which zero or sign extension gives every value back.
  [[nodiscard]] unsigned unsignedBits() const;
  [[nodiscard]] unsigned signedBits() const;
  /// Nothing for a range that is full or empty.
  [[nodiscard]] std::optional<Bounds> toBounds() const;

  /// These hold at least the union and the intersection.
  [[nodiscard]] Range join(const Range& other) const;
  [[nodiscard]] Range meet(const Range& other) const;
  /// A join in which each bound that moves goes on to the next of `stops`, or of the limits of
  /// the narrower types. Only a few can follow each other before the range is full.
  [[nodiscard]] Range widen(const Range& other, std::span<const std::int64_t> stops = {}) const;

  bool operator==(const Range&) const = default;

private:
  [[nodiscard]] Range tightened() const;

  unsigned bits_ = 0;
  bool isEmpty_ = false;
  std::uint64_t unsignedMin_ = 0, unsignedMax_ = 0;
  std::int64_t signedMin_ = 0, signedMax_ = 0;
  std::uint64_t knownZeros_ = 0, knownOnes_ = 0;
};

/// The results of an integer operation, shift or comparison.
Range binaryRange(Op op, const Range& a, const Range& b);
/// The results of a truncation or an extension.
Range castRange(Op op, const Range& value, unsigned toBits);
/// The values of `a` that satisfy `a comparison b` for some value of `b`.
Range constrain(Op comparison, const Range& a, const Range& b);

} // namespace brisk
