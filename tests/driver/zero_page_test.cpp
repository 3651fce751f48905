// Which bytes of zero page a program touches, seen on the bus.
#include "backend/core/simulator.h"
#include "driver/cc65/zero_page_set.h"
#include "tests/driver/c64.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>

#include <numeric>

using namespace brisk;
using test::Workspace;

namespace {

/// Keeps some sixty bytes of variables busy, and exits with 0 when they came out right.
constexpr const char* hungryProgram = R"(
  #include <stdlib.h>
  #define EACH(do) do(0) do(1) do(2) do(3) do(4) do(5) do(6) do(7) do(8) do(9) do(10) do(11) \
                   do(12) do(13) do(14)
  #define DECLARE(n) unsigned long sum##n = 0;
  #define ADD(n) sum##n += step + n;
  #define CHECK(n) wrong |= sum##n != (70000 + n) * 20;
  volatile unsigned long step = 70000;
  volatile unsigned char one = 1;
  #ifdef LISTED
  const struct { char tag, *place; } listed[] = {{1, 0}, {2, (char*)LISTED}};
  #endif
  int main(void) {
    unsigned char wrong = 0;
    EACH(DECLARE)
  #ifdef FIXED
    FIXED = 77;
  #endif
    for (unsigned char i = 0; i < 20; ++i) { EACH(ADD) }
    EACH(CHECK)
  #ifdef FIXED
    wrong |= FIXED != 77;
  #endif
    exit(wrong);
  })";

void watchWrites(Core& core, ZeroPageSet& written) {
  core.watcher = [&written](const BusAccess& access) {
    if (access.isWrite && access.address < zeroPageSize)
      written.set(access.address);
  };
}

std::string buildHungry(const std::string& options) {
  Workspace workspace({{"a.c", hungryProgram}, {"a.s", "sta $40\n"}});
  workspace.succeed("brisk65 -o a a.c " + options);
  return workspace.read("a");
}

ZeroPageSet writtenOnSimulator(const std::string& options) {
  Simulator simulator(buildHungry("-t sim6502 " + options));
  ZeroPageSet written;
  watchWrites(simulator.core, written);
  CHECK(simulator.run(1'000'000) == 0);
  return written;
}

/// Also checks that zero page is put back, but for the address that the program changes.
ZeroPageSet writtenOnC64(const std::string& options, std::optional<std::uint8_t> changed = {}) {
  constexpr std::uint8_t exitStatus = 0x90;
  Core core;
  std::iota(core.memory.begin(), core.memory.begin() + zeroPageSize, 0);
  ZeroPageSet written;
  watchWrites(core, written);
  REQUIRE(test::runOnC64(core, buildHungry("-t c64 " + options), 1'000'000));
  CHECK(core.memory[exitStatus] == 0);
  for (unsigned address = 0; address < zeroPageSize; ++address)
    if (address != exitStatus && address != changed && core.memory[address] != address)
      FAIL("address " << address << " is not restored");
  return written;
}

bool touches(const ZeroPageSet& written, std::string_view ranges) {
  return (written & parseZeroPageSet(ranges)).any();
}

} // namespace

TEST_CASE("the config's free zero page is used, short of what others want", "[zero page]") {
  CHECK(touches(writtenOnSimulator(""), "$40"));
  CHECK_FALSE(touches(writtenOnSimulator("--reserve-zero-page=$1A-$FF"), "$1A-$FF"));
  CHECK_FALSE(touches(writtenOnSimulator("a.s"), "$40"));
  CHECK_FALSE(touches(writtenOnSimulator("-DFIXED=*(char*)0x30"), "$31"));
  CHECK_FALSE(touches(writtenOnSimulator("-DFIXED=*(char*)(0x2F+one)"), "$31"));
  CHECK_FALSE(touches(writtenOnSimulator("-DFIXED=*listed[one].place -DLISTED=0x30"), "$31"));
}

TEST_CASE("the start of a sum is a fixed address, and an offset is not", "[zero page]") {
  Workspace workspace({{"a.c", R"(
    volatile unsigned char row;
    volatile unsigned column;
    char own[0x4000];
    int main(void) {
      *(char*)(0x2000 + 40 * row + column) = 1;
      *(char*)((unsigned)own + 0x3000 + column) = 1;
    })"}});
  CHECK_THAT(workspace.succeed("brisk65 -O3 --emit=asm a.c"),
             Catch::Contains(".assert $2000") && !Catch::Contains(".assert $3000"));
}

TEST_CASE("BASIC's zero page is borrowed, and put back", "[zero page]") {
  CHECK(touches(writtenOnC64(""), "$1C-$8F"));
  CHECK(touches(writtenOnC64("-DFIXED=*(char*)0x20", 0x20), "$24-$8F"));
  CHECK_FALSE(touches(writtenOnC64("--reserve-zero-page=$20-$2F"), "$20-$2F"));
}

TEST_CASE("nothing is borrowed beside the user's assembly, or when forbidden", "[zero page]") {
  CHECK_FALSE(touches(writtenOnC64(GENERATE("a.s", "--no-borrow")), "$1C-$8F"));
}

TEST_CASE("a module borrows nothing from the program that loads it", "[zero page]") {
  Workspace workspace({{"a.c", R"(
    volatile unsigned long in;
    unsigned long sum(void) {
      unsigned long a = in, b = in, c = in, d = in, e = in, f = in;
      while (in) { a += b; b += c; c += d; d += e; e += f; f += a; }
      return a;
    })"}});
  const std::string command = "brisk65 -t c64 --emit=asm -u _sum a.c ";
  CHECK_THAT(workspace.succeed(command + "-u __STARTUP__"), Catch::Contains(":= $1C"));
  CHECK_THAT(workspace.succeed(command + "--module"), !Catch::Contains(":= $1C"));
}

TEST_CASE("zero page that alignment takes is done without", "[zero page]") {
  Workspace workspace(
      {{"a.c", hungryProgram},
       {"a.s", ".segment \"LATE\": zeropage\n.res 200\n"},
       {"a.cfg", test::simulatorConfig("LATE: load = ZP, type = zp, align = 32;")}});
  workspace.succeed("brisk65 --run -C a.cfg a.c a.s");
}

TEST_CASE("granted zero page is used", "[zero page]") {
  CHECK(touches(writtenOnC64("a.s --zero-page=$FB", 0xFB), "$FB"));
}
