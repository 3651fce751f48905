#include "analysis/attributes/pointers/offsets.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <random>

using namespace brisk::facts;

namespace {

std::vector<int> membersOf(const Offsets& offsets) {
  std::vector<int> members;
  for (int member = offsets.low; member <= offsets.high; member += std::max(offsets.step, 1))
    members.push_back(member);
  return members;
}

bool has(const Offsets& offsets, int member) {
  return std::ranges::contains(membersOf(offsets), member);
}

struct Dice {
  int upTo(int most) { return static_cast<int>(engine() % (most + 1)); }
  Offsets within(int period) {
    const int low = upTo(period - 1);
    return Offsets::upTo(low, low + upTo(period - 1 - low), upTo(5));
  }
  std::mt19937 engine{5};
};

} // namespace

TEST_CASE("operations on offsets cover every member", "[attributes]") {
  Dice dice;
  for (int round = 0; round < 2000; ++round) {
    const int period = 1 + dice.upTo(23);
    const Offsets a = dice.within(period);
    const Offsets b = dice.within(period);
    const Offsets difference = (a + -b).modulo(period);
    const Offsets widened = a.widened(b, period);
    bool isCovered = difference.low >= 0 && difference.high < period;
    for (const int x : membersOf(a))
      for (const int y : membersOf(b))
        isCovered &= has(difference, (x - y + period) % period) && has(a.hull(b), x) &&
                     has(a.hull(b), y) && has(widened, x) && has(widened, y);
    CAPTURE(period, describe(a), describe(b));
    REQUIRE(isCovered);
  }
}

TEST_CASE("containment and clipping of offsets are exact", "[attributes]") {
  Dice dice;
  for (int round = 0; round < 2000; ++round) {
    const Offsets a = dice.within(24);
    const Offsets b = dice.within(24);
    CAPTURE(describe(a), describe(b));
    REQUIRE(a.contains(b) == std::ranges::includes(membersOf(a), membersOf(b)));
    std::vector<int> inside = membersOf(a);
    std::erase_if(inside, [&](int member) { return member < b.low || member > b.high; });
    REQUIRE(a.clipped(b.low, b.high).transform(membersOf).value_or(std::vector<int>{}) == inside);
  }
}

TEST_CASE("footprints overlap wherever a byte-by-byte model says so", "[attributes]") {
  Dice dice;
  int provedApart = 0;
  for (int round = 0; round < 4000; ++round) {
    const int period = 1 + dice.upTo(23);
    const Footprint a{dice.within(period), 1 + dice.upTo(round % 8 == 0 ? 60 : 3)};
    const Footprint b{dice.within(period), 1 + dice.upTo(3)};
    const std::optional<Offsets> found = overlap(a, b, period);
    const bool isWhole = coincideOrMiss(a, b, period);
    bool isCovered = true;
    for (const int x : membersOf(a.starts))
      for (const int y : membersOf(b.starts))
        for (int distance = 1 - b.size; distance < a.size; ++distance)
          if ((x + distance - y) % period == 0)
            isCovered &=
                found && has(*found, distance) && (!isWhole || (distance == 0 && a.size == b.size));
    CAPTURE(period, describe(a.starts), a.size, describe(b.starts), b.size);
    REQUIRE(isCovered);
    provedApart += found ? 0 : 1;
  }
  CHECK(provedApart > 500);
}

TEST_CASE("members of an array of structs stay apart", "[attributes]") {
  constexpr int period = 7;
  const Footprint links{Offsets::at(0).widened(Offsets::at(2), period), 2};
  CHECK(coincideOrMiss(links, {Offsets::at(2), 2}, period));
  CHECK_FALSE(overlap(links, {Offsets::at(4), 2}, period));
  CHECK_FALSE(coincideOrMiss(links, {Offsets::at(6), 2}, period));
}
