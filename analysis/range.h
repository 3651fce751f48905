/// A set of bit patterns, described by its bounds in both readings and by its known bits.
/// Nothing is known about values wider than 64 bits.
#pragma once

#include <cstdint>

namespace brisk {

class Range {
public:
  static Range full(unsigned bits);
  static Range constant(unsigned bits, std::uint64_t value);

  [[nodiscard]] unsigned bits() const { return bits_; }
  [[nodiscard]] std::uint64_t unsignedMin() const { return unsignedMin_; }
  [[nodiscard]] std::uint64_t unsignedMax() const { return unsignedMax_; }
  [[nodiscard]] std::int64_t signedMin() const { return signedMin_; }
  [[nodiscard]] std::int64_t signedMax() const { return signedMax_; }
  [[nodiscard]] std::uint64_t knownZeros() const { return knownZeros_; }
  [[nodiscard]] std::uint64_t knownOnes() const { return knownOnes_; }

private:
  unsigned bits_ = 0;
  std::uint64_t unsignedMin_ = 0, unsignedMax_ = 0;
  std::int64_t signedMin_ = 0, signedMax_ = 0;
  std::uint64_t knownZeros_ = 0, knownOnes_ = 0;
};

} // namespace brisk
