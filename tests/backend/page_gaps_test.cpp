#include "backend/page_gaps.h"

#include <catch2/catch.hpp>

#include <random>

using namespace brisk;

TEST_CASE("a branch loses a cycle where its ends lie in different pages", "[pages]") {
  Crossings crossings;
  crossings.addBranch(30, 10, 5);
  for (unsigned address = 0; address < 512; ++address)
    CHECK(crossings.at(address) == ((address + 30) / 256 != (address + 10) / 256 ? 5 : 0));
}

TEST_CASE("an indexed read loses a cycle where it leaves its base's page", "[pages]") {
  constexpr int size = 40;
  for (const int base : {0, 7, -3}) {
    Crossings crossings;
    const int first = std::max(base, 0);
    crossings.addReads(base, size, size - first);
    for (int address = 256; address < 512; ++address) {
      int count = 0;
      for (int byte = first; byte < size; ++byte)
        count += (address + byte) / 256 != (address + base) / 256 ? 1 : 0;
      CHECK(crossings.at(address) == count);
    }
  }
}

TEST_CASE("no other widths of gaps are cheaper than those chosen", "[pages]") {
  std::mt19937 random(1);
  constexpr double bytePrice = 2;
  for (int round = 0; round < 10; ++round) {
    std::array<Crossings, 2> crossings;
    for (Crossings& each : crossings)
      for (int branch = 0; branch < 4; ++branch) {
        const int target = static_cast<int>(random() % 400);
        each.addBranch(target + static_cast<int>(random() % 128), target, random() % 500);
      }
    const std::array<Movable, 2> movables{
        {{&crossings[0], 37U * round}, {&crossings[1], 1000 + 59U * round}}};
    const auto costOf = [&](unsigned first, unsigned second) {
      return bytePrice * (first + second) + crossings[0].at(movables[0].address + first) +
             crossings[1].at(movables[1].address + first + second);
    };
    double least = costOf(0, 0);
    for (unsigned both = 0; both < 0x10000; ++both)
      least = std::min(least, costOf(both / 256, both % 256));
    const std::vector<unsigned> widths = chooseGapWidths(movables, bytePrice);
    CHECK(costOf(widths[0], widths[1]) == least);
  }
}
