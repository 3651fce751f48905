#include "analysis/range.h"
#include "ir/fold.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

using namespace brisk;

namespace {

/// A range, with some values that it was built to hold.
struct Sample {
  Range range;
  std::vector<std::uint64_t> values;
};

class Sampler {
public:
  unsigned width() { return std::array{1U, 3U, 8U, 16U, 32U, 64U}[random_() % 6]; }

  /// The values cluster near zero, near the sign boundary or anywhere, some with equal low bits.
  Sample sample(unsigned bits) {
    const std::uint64_t centre =
        std::array<std::uint64_t, 3>{0, lowBits(bits) >> 1, random_()}[random_() % 3];
    const std::uint64_t spread = lowBits(random_() % (bits + 1));
    const std::uint64_t below = random_() % 2 == 0 ? 0 : spread / 2;
    const unsigned alignment = random_() % 3;
    Sample result{Range::empty(bits)};
    for (unsigned count = 1 + random_() % 4; count != 0; --count) {
      result.values.push_back((centre + (((random_() & spread) - below) << alignment)) &
                              lowBits(bits));
      result.range = result.range.join(Range::constant(bits, result.values.back()));
    }
    return result;
  }

private:
  std::mt19937_64 random_{65};
};

constexpr int rounds = 1500;

bool holdsAll(const Range& range, const Sample& sample) {
  return std::ranges::all_of(sample.values,
                             [&](std::uint64_t value) { return range.contains(value); });
}

} // namespace

TEST_CASE("an operation's range holds every result") {
  const Op op = static_cast<Op>(GENERATE(range(0, static_cast<int>(Op::SGe) + 1)));
  Sampler sampler;
  std::vector<std::string> misses;
  int bounded = 0;
  for (int round = 0; round < rounds; ++round) {
    const unsigned bits = sampler.width();
    const Sample a = sampler.sample(bits);
    const Sample b = sampler.sample(classOf(op) == OpClass::Shift ? 8 : bits);
    const Range range = binaryRange(op, a.range, b.range);
    bounded += range.isFull() ? 0 : 1;
    for (const std::uint64_t x : a.values) {
      for (const std::uint64_t y : b.values) {
        const auto result = evaluateBinary(op, bits, x, y);
        const bool isLost =
            isComparison(op) && *result == 1 && !constrain(op, a.range, b.range).contains(x);
        if (isLost || (result && !range.contains(result->get_ui())))
          misses.push_back(fmt::format("{}, {} in i{}", x, y, bits));
      }
    }
  }
  CAPTURE(nameOf(op));
  CAPTURE(misses);
  CHECK(misses.empty());
  // A full range would pass too.
  CHECK(bounded > rounds / 10);
}

TEST_CASE("a cast's range holds every result") {
  Sampler sampler;
  for (int round = 0; round < rounds; ++round) {
    const unsigned from = sampler.width();
    const unsigned to = sampler.width();
    const Op op = to <= from ? Op::Trunc : round % 2 == 0 ? Op::ZExt : Op::SExt;
    const Sample sample = sampler.sample(from);
    for (const std::uint64_t value : sample.values)
      REQUIRE(
          castRange(op, sample.range, to).contains(evaluateCast(op, from, to, value)->get_ui()));
  }
}

TEST_CASE("joins, meets, widenings and bounds lose no value") {
  Sampler sampler;
  for (int round = 0; round < rounds; ++round) {
    const unsigned bits = sampler.width();
    const Sample a = sampler.sample(bits);
    const Sample b = sampler.sample(bits);
    const Range widened = a.range.widen(b.range, std::array<std::int64_t, 2>{-3, 40});
    REQUIRE((holdsAll(widened, a) && holdsAll(widened, b)));
    REQUIRE(holdsAll(a.range.meet(widened), a));
    for (const std::uint64_t value : a.values)
      REQUIRE(a.range.meet(b.range).contains(value) == b.range.contains(value));
    if (const auto bounds = a.range.toBounds())
      REQUIRE(holdsAll(Range::from(bits, *bounds), a));
  }
}

TEST_CASE("widening follows a counter round its type in a few steps") {
  const int step = GENERATE(1, -1, 2, 100);
  Range counter = Range::constant(16, 5);
  for (int widening = 0; widening < 8; ++widening)
    counter = counter.widen(binaryRange(Op::Add, counter, Range::constant(16, step)));
  CHECK(counter.widen(binaryRange(Op::Add, counter, Range::constant(16, step))) == counter);
}

TEST_CASE("bounds and known bits tighten each other") {
  const Range even = Range::between(16, 1, 9).meet(Range::withBits(16, 1, 0));
  CHECK(even.unsignedMin() == 2);
  CHECK(even.unsignedMax() == 8);
  CHECK(even.knownZeros() == 0xfff1);
  CHECK(Range::between(16, -128, 127).signedBits() == 8);
  CHECK(Range::between(16, -128, 127).unsignedBits() == 16);
  CHECK(constrain(Op::ULt, Range::between(16, -5, 300), Range::constant(16, 1000)) ==
        Range::between(16, 0, 300));
  CHECK(constrain(Op::Ne, Range::between(8, 0, 10), Range::constant(8, 10)) ==
        Range::between(8, 0, 9));
}
