#include "analysis/range.h"

#include <algorithm>
#include <array>
#include <bit>

namespace brisk {

namespace {

std::int64_t asSigned(std::uint64_t value, unsigned bits) {
  const unsigned spare = 64 - std::min(bits, 64U);
  return static_cast<std::int64_t>(value << spare) >> spare;
}

/// The values of one sign, as unsigned numbers. Within it the two orders agree.
struct Half {
  std::uint64_t min, max;

  [[nodiscard]] bool isEmpty() const { return min > max; }

  /// Moves both ends in to values that the known bits allow.
  void fit(std::uint64_t possible, std::uint64_t ones, std::uint64_t knownTail) {
    min = std::max(min, ones);
    max = std::min(max, possible);
    if (isEmpty())
      return;
    const std::uint64_t up = (ones - min) & knownTail;
    if (up > max - min) {
      *this = {1, 0};
      return;
    }
    min += up;
    max -= (max - ones) & knownTail;
  }
};

} // namespace

Range Range::full(unsigned bits) {
  Range range;
  range.bits_ = bits;
  range.unsignedMax_ = lowBits(bits);
  range.signedMax_ = static_cast<std::int64_t>(lowBits(bits) >> 1);
  range.signedMin_ = -range.signedMax_ - 1;
  return range;
}

Range Range::empty(unsigned bits) {
  Range range;
  range.bits_ = bits;
  range.isEmpty_ = true;
  range.knownZeros_ = lowBits(bits);
  return range;
}

Range Range::constant(unsigned bits, std::uint64_t value) {
  if (bits > 64)
    return full(bits);
  Range range;
  range.bits_ = bits;
  range.unsignedMin_ = range.unsignedMax_ = range.knownOnes_ = value & lowBits(bits);
  range.signedMin_ = range.signedMax_ = asSigned(value, bits);
  range.knownZeros_ = ~value & lowBits(bits);
  return range;
}

Range Range::between(unsigned bits, WideInt min, WideInt max) {
  if (min > max)
    return empty(bits);
  Range range = full(bits);
  if (max - min >= lowBits(bits))
    return range;
  const std::uint64_t first = static_cast<std::uint64_t>(min) & lowBits(bits);
  const std::uint64_t last = static_cast<std::uint64_t>(max) & lowBits(bits);
  if (first <= last) {
    range.unsignedMin_ = first;
    range.unsignedMax_ = last;
  }
  if (asSigned(first, bits) <= asSigned(last, bits)) {
    range.signedMin_ = asSigned(first, bits);
    range.signedMax_ = asSigned(last, bits);
  }
  return range.tightened();
}

Range Range::withBits(unsigned bits, std::uint64_t zeros, std::uint64_t ones) {
  Range range = full(bits);
  range.knownZeros_ = zeros & lowBits(bits);
  range.knownOnes_ = ones & lowBits(bits);
  return range.tightened();
}

Range Range::from(unsigned bits, const Bounds& bounds) {
  return between(bits, bounds.min, bounds.max).meet(withBits(bits, bounds.zeros, 0));
}

bool Range::contains(std::uint64_t value) const {
  const std::int64_t signedValue = asSigned(value, bits_);
  return !isEmpty_ && value >= unsignedMin_ && value <= unsignedMax_ && signedValue >= signedMin_ &&
         signedValue <= signedMax_ && (value & knownZeros_) == 0 && (~value & knownOnes_) == 0;
}

std::optional<std::uint64_t> Range::onlyValue() const {
  return !isEmpty_ && unsignedMin_ == unsignedMax_ ? std::optional(unsignedMin_) : std::nullopt;
}

unsigned Range::unsignedBits() const { return bits_ > 64 ? bits_ : std::bit_width(unsignedMax_); }

unsigned Range::signedBits() const {
  const auto magnitude = static_cast<std::uint64_t>(std::max(signedMax_, ~signedMin_));
  return bits_ > 64 ? bits_ : std::bit_width(magnitude) + 1;
}

std::optional<Bounds> Range::toBounds() const {
  if (isEmpty_ || isFull())
    return std::nullopt;
  const bool isUnsignedTighter =
      bits_ < 64 && unsignedMax_ - unsignedMin_ <= WideInt{signedMax_} - signedMin_;
  Bounds bounds = isUnsignedTighter ? Bounds{static_cast<std::int64_t>(unsignedMin_),
                                             static_cast<std::int64_t>(unsignedMax_)}
                                    : Bounds{signedMin_, signedMax_};
  bounds.zeros = knownZeros_ & ~from(bits_, bounds).knownZeros_;
  return bounds;
}

Range Range::join(const Range& other) const {
  if (isEmpty_ || other.isEmpty_)
    return isEmpty_ ? other : *this;
  Range range = *this;
  range.unsignedMin_ = std::min(unsignedMin_, other.unsignedMin_);
  range.unsignedMax_ = std::max(unsignedMax_, other.unsignedMax_);
  range.signedMin_ = std::min(signedMin_, other.signedMin_);
  range.signedMax_ = std::max(signedMax_, other.signedMax_);
  range.knownZeros_ &= other.knownZeros_;
  range.knownOnes_ &= other.knownOnes_;
  return range;
}

Range Range::meet(const Range& other) const {
  if (isEmpty_ || other.isEmpty_)
    return empty(bits_);
  Range range = *this;
  range.unsignedMin_ = std::max(unsignedMin_, other.unsignedMin_);
  range.unsignedMax_ = std::min(unsignedMax_, other.unsignedMax_);
  range.signedMin_ = std::max(signedMin_, other.signedMin_);
  range.signedMax_ = std::min(signedMax_, other.signedMax_);
  range.knownZeros_ |= other.knownZeros_;
  range.knownOnes_ |= other.knownOnes_;
  return range == *this || range == other ? range : range.tightened();
}

Range Range::widen(const Range& other, std::span<const std::int64_t> stops) const {
  Range range = join(other);
  if (isEmpty_ || range == *this)
    return range;
  const Range joined = range;
  const Range limits = full(bits_);
  if (joined.unsignedMin_ != unsignedMin_)
    range.unsignedMin_ = 0;
  if (joined.unsignedMax_ != unsignedMax_)
    range.unsignedMax_ = limits.unsignedMax_;
  if (joined.signedMin_ != signedMin_)
    range.signedMin_ = limits.signedMin_;
  if (joined.signedMax_ != signedMax_)
    range.signedMax_ = limits.signedMax_;

  const auto stopAt = [&](std::int64_t stop) {
    const std::uint64_t pattern = static_cast<std::uint64_t>(stop) & lowBits(bits_);
    const std::int64_t number = asSigned(pattern, bits_);
    if (pattern <= joined.unsignedMin_)
      range.unsignedMin_ = std::max(range.unsignedMin_, pattern);
    if (pattern >= joined.unsignedMax_)
      range.unsignedMax_ = std::min(range.unsignedMax_, pattern);
    if (number <= joined.signedMin_)
      range.signedMin_ = std::max(range.signedMin_, number);
    if (number >= joined.signedMax_)
      range.signedMax_ = std::min(range.signedMax_, number);
  };
  std::ranges::for_each(stops, stopAt);
  std::ranges::for_each(std::array{-128, 0, 0xff, 0xffff}, stopAt);
  // A counter that has passed `i < n` can still take a step without wrapping.
  stopAt(limits.signedMax_ - 1);

  // Known high bits would pull the bounds straight back.
  const std::uint64_t tail = lowBits(std::countr_one(joined.knownZeros_ | joined.knownOnes_));
  range.knownZeros_ &= tail;
  range.knownOnes_ &= tail;
  return range.tightened();
}

Range Range::tightened() const {
  if (bits_ > 64)
    return full(bits_);
  if ((knownZeros_ & knownOnes_) != 0)
    return empty(bits_);
  const std::uint64_t all = lowBits(bits_);
  const std::uint64_t sign = all ^ (all >> 1);
  const std::uint64_t knownTail = lowBits(std::countr_one(knownZeros_ | knownOnes_));
  const auto pattern = [&](std::int64_t number) {
    return static_cast<std::uint64_t>(number) & all;
  };

  Half positive{1, 0};
  if (signedMax_ >= 0 && (knownOnes_ & sign) == 0) {
    positive = {std::max(unsignedMin_, pattern(std::max<std::int64_t>(signedMin_, 0))),
                std::min(unsignedMax_, pattern(signedMax_))};
    positive.fit(possibleOnes() & ~sign, knownOnes_, knownTail);
  }
  Half negative{1, 0};
  if (signedMin_ < 0 && (knownZeros_ & sign) == 0) {
    negative = {std::max(unsignedMin_, pattern(signedMin_)),
                std::min(unsignedMax_, pattern(std::min<std::int64_t>(signedMax_, -1)))};
    negative.fit(possibleOnes(), knownOnes_ | sign, knownTail);
  }
  if (positive.isEmpty() && negative.isEmpty())
    return empty(bits_);

  const Half& low = positive.isEmpty() ? negative : positive;
  const Half& high = negative.isEmpty() ? positive : negative;
  Range range = *this;
  range.unsignedMin_ = low.min;
  range.unsignedMax_ = high.max;
  range.signedMin_ = asSigned(high.min, bits_);
  range.signedMax_ = asSigned(low.max, bits_);
  const std::uint64_t commonHead = all & ~lowBits(std::bit_width(low.min ^ high.max));
  range.knownZeros_ |= commonHead & ~low.min;
  range.knownOnes_ |= commonHead & low.min;
  return (range.knownZeros_ & range.knownOnes_) != 0 ? empty(bits_) : range;
}

} // namespace brisk
