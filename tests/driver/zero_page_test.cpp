// Which bytes of zero page a program touches, seen on the bus.
#include "backend/core/simulator.h"
#include "driver/cc65/zero_page_set.h"
#include "tests/driver/workspace.h"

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
  int main(void) {
    unsigned char wrong = 0;
    EACH(DECLARE)
  #ifdef FIXED
    *(char*)FIXED = 77;
  #endif
    for (unsigned char i = 0; i < 20; ++i) { EACH(ADD) }
    EACH(CHECK)
  #ifdef FIXED
    wrong |= *(char*)FIXED != 77;
  #endif
    exit(wrong);
  })";

void watchWrites(Core& core, ZeroPageSet& written) {
  core.watcher = [&written](const BusAccess& access) {
    if (access.isWrite && access.address < zeroPageSize)
      written.set(access.address);
  };
}

std::string build(const std::string& options) {
  Workspace workspace({{"a.c", hungryProgram}, {"a.s", "sta $40\n"}});
  workspace.succeed("brisk65 -o a a.c " + options);
  return workspace.read("a");
}

ZeroPageSet writtenOnSimulator(const std::string& options) {
  Simulator simulator(build("-t sim6502 " + options));
  ZeroPageSet written;
  watchWrites(simulator.core, written);
  CHECK(simulator.run(1'000'000) == 0);
  return written;
}

/// Runs the program as BASIC's SYS would, on a C64 whose ROM routines all return at once.
ZeroPageSet writtenOnC64(const std::string& options, std::optional<std::uint8_t> changed = {}) {
  constexpr std::uint16_t loadAddress = 0x0801, entry = 0x080D, kernal = 0xE000, basic = 0xA000;
  constexpr std::uint8_t rts = 0x60, exitStatus = 0x90;
  const std::string image = build("-t c64 " + options);
  Core core;
  std::iota(core.memory.begin(), core.memory.begin() + zeroPageSize, 0);
  std::copy(image.begin() + 2, image.end(), core.memory.begin() + loadAddress);
  std::fill(core.memory.begin() + kernal, core.memory.end(), rts);
  core.setWordAt(0x1FE, basic - 1);
  core.registers.s = 0xFD;
  core.registers.pc = entry;

  ZeroPageSet written;
  watchWrites(core, written);
  while (core.registers.pc != basic && core.cycles < 1'000'000)
    REQUIRE(core.step() != nullptr);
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
  CHECK_FALSE(touches(writtenOnSimulator("-DFIXED=0x30"), "$31"));
}

TEST_CASE("BASIC's zero page is borrowed, and put back", "[zero page]") {
  CHECK(touches(writtenOnC64(""), "$1C-$8F"));
  CHECK(touches(writtenOnC64("-DFIXED=0x20", 0x20), "$24-$8F"));
  CHECK_FALSE(touches(writtenOnC64("--reserve-zero-page=$20-$2F"), "$20-$2F"));
}

TEST_CASE("nothing is borrowed beside the user's assembly, or when forbidden", "[zero page]") {
  CHECK_FALSE(touches(writtenOnC64(GENERATE("a.s", "--no-borrow")), "$1C-$8F"));
}

TEST_CASE("granted zero page is used", "[zero page]") {
  CHECK(touches(writtenOnC64("a.s --zero-page=$FB", 0xFB), "$FB"));
}
