// The rules for shared memory, banks and interrupts. A C program cannot see a dropped read or a
// stray one, so these tests watch the processor's bus.
#include "backend/core/simulator.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

using namespace brisk;
using test::Workspace;

namespace {

constexpr std::uint64_t cycleLimit = 20'000'000;
constexpr std::uint16_t devicePage = 0xD000;

std::string anyLevel() { return GENERATE(as<std::string>(), "-O0", "-O2", "-O3", "-Oz"); }

/// Builds `a.c`, in which `IO` is a device's registers, with no `volatile`, as in cc65's headers.
std::string build(const std::string& source, const Workspace::Files& files = {},
                  const std::string& options = "") {
  Workspace workspace(files);
  workspace.write("a.c", fmt::format("#define IO ((unsigned char*){})\n{}", devicePage, source));
  const std::string level = anyLevel();
  UNSCOPED_INFO(level);
  workspace.succeed(fmt::format("brisk65 -t sim6502 --verify {} -o a a.c {}", level, options));
  return workspace.read("a");
}

/// Accesses in and around the device, such as `r00 w01=05`. Its registers start at 3.
std::string deviceTraffic(const std::string& source, const Workspace::Files& files = {},
                          const std::string& options = "") {
  Simulator simulator(build(source, files, options));
  std::fill_n(simulator.core.memory.begin() + devicePage, 0x100, 3);
  std::string traffic;
  simulator.core.watcher = [&](const BusAccess& access) {
    const int offset = access.address - devicePage;
    if (offset >= -0x100 && offset < 0x200)
      traffic += access.isWrite ? fmt::format("w{:02X}={:02X} ", offset, access.value)
                                : fmt::format("r{:02X} ", offset);
  };
  CHECK(simulator.run(cycleLimit) == 0);
  return traffic;
}

/// Runs the program, and once it has set `IO[0]` interrupts it at uneven gaps.
std::optional<int> runInterrupted(const std::string& image) {
  Simulator simulator(image);
  Core& core = simulator.core;
  core.memory[devicePage] = 0;
  for (unsigned gap = 1; !simulator.exitStatus() && core.cycles < cycleLimit; gap = gap % 23 + 1) {
    const std::uint8_t stack = core.registers.s;
    if (core.memory[devicePage] == 1 && core.raise(Interrupt::Nmi))
      while (core.registers.s != stack && core.cycles < cycleLimit)
        simulator.step();
    for (unsigned step = 0; step < gap && !simulator.exitStatus(); ++step)
      simulator.step();
  }
  return simulator.exitStatus();
}

} // namespace

TEST_CASE("each shared access happens once and in order", "[bus]") {
  CHECK(deviceTraffic(R"(
    int main(void) {
      unsigned char unused = IO[2];
      IO[5] = 0;
      IO[5] = 0;
      IO[6] = IO[2] & 0;
      IO[7] = IO[5];
      return IO[1] - IO[1];
    })") == "r02 w05=00 w05=00 r02 w06=00 r05 w07=00 r01 r01 ");
}

TEST_CASE("a shared access is whole", "[bus]") {
  CHECK_THAT(deviceTraffic("int main(void) { return (unsigned char)*(unsigned*)IO - 3; }"),
             Catch::Contains("r00") && Catch::Contains("r01"));
}

TEST_CASE("hardware is not written twice by a shift or an addition", "[bus]") {
  CHECK(deviceTraffic("int main(void) { IO[0] += 1; IO[1] <<= 1; IO[2] -= 1; }") ==
        "r00 w00=04 r01 w01=06 r02 w02=02 ");
}

TEST_CASE("indexing strays nowhere outside the registers that it reaches", "[bus]") {
  CHECK(deviceTraffic(R"(
    unsigned char copy[3];
    int main(void) {
      for (unsigned char i = 0; i < 3; ++i) copy[i] = IO[i];
      for (unsigned char i = 3; i > 0; --i) copy[i - 1] += IO[i - 1];
      return copy[1] - 6;
    })") == "r00 r01 r02 r02 r01 r00 ");
}

TEST_CASE("a polling loop sees its device change", "[bus]") {
  Simulator simulator(build("int main(void) { int n = 0; while (IO[0] & 0x80) ++n; return n; }"));
  unsigned reads = 0;
  simulator.core.memory[devicePage] = 0x80;
  simulator.core.watcher = [&](const BusAccess& access) {
    if (access.address == devicePage && ++reads == 9)
      simulator.core.memory[devicePage] = 0;
  };
  CHECK(simulator.run(cycleLimit) == 9);
}

TEST_CASE("a buffer whose address becomes an integer is kept as it is written", "[bus]") {
  Simulator simulator(build(R"(
    static struct { char a; int b; } buffer[2];
    int main(void) {
      for (unsigned char round = 1; round <= 2; ++round) {
        buffer[0].a = round; buffer[0].b = 0x0302; buffer[1].a = 4; buffer[1].b = round;
        IO[0] = (unsigned)buffer;
        IO[1] = (unsigned)buffer >> 8;
      }
    })"));
  Core& core = simulator.core;
  std::vector<std::uint8_t> copied;
  core.watcher = [&](const BusAccess& access) {
    if (access.address == devicePage + 1)
      std::copy_n(core.memory.begin() + core.wordAt(devicePage), 6, std::back_inserter(copied));
  };
  CHECK(simulator.run(cycleLimit) == 0);
  CHECK(copied == std::vector<std::uint8_t>{1, 2, 3, 4, 1, 0, 2, 2, 3, 4, 2, 0});
}

TEST_CASE("code and data in a bank are used there, while it is switched in", "[bus]") {
  constexpr std::uint16_t bank = 0x4000, bankData = 0x4100;
  const std::string config = test::simulatorConfig(fmt::format(
      "BANK: load = MAIN, start = {}; TABLE: load = MAIN, start = {};", bank, bankData));
  Simulator simulator(build(R"(
    #pragma code-name(push, "BANK")
    #pragma rodata-name(push, "TABLE")
    static const unsigned char table[] = {1, 2};
    static unsigned char second(void) { return table[1]; }
    #pragma code-name(pop)
    #pragma rodata-name(pop)
    int main(void) { IO[0] = 1; unsigned char n = second(); IO[0] = 0; return n + 1; })",
                            {{"a.cfg", config}}, "-C a.cfg"));
  std::string events;
  simulator.core.watcher = [&](const BusAccess& access) {
    if (access.address == devicePage)
      events += access.value == 1 ? "in " : "out ";
    else if (access.address == bank || access.address == bankData + 1)
      events += access.address == bank ? "code " : "data ";
  };
  CHECK(simulator.run(cycleLimit) == 3);
  CHECK(events == "in code data out ");
}

TEST_CASE("an interrupt handler may call what it interrupts", "[bus]") {
  // The wrapper saves nothing but the registers.
  const std::string wrapper = R"(
        .import _handler
        .export _nmi
_nmi:   pha
        txa
        pha
        tya
        pha
        jsr _handler
        pla
        tay
        pla
        tax
        pla
        rti
)";
  const std::string linking = GENERATE(as<std::string>(), "", " --no-whole-program");
  const std::string image = build(R"(
    extern void nmi(void);
    static unsigned char ticks, faults;
    static volatile unsigned seven = 7;
    static unsigned mix(unsigned n) {
      unsigned sum = 0;
      for (unsigned i = 1; i <= 3; ++i) sum += n * seven / i;
      return sum;
    }
    void handler(void) { faults |= mix(60) != 770; ++ticks; }
    int main(void) {
      *(void (**)(void))0xFFFA = nmi;
      IO[0] = 1;
      while (ticks < 200)
        if (mix(600) != 7700) return 1;
      return faults * 2;
    })",
                                  {{"nmi.s", wrapper}}, "nmi.s" + linking);
  CHECK(runInterrupted(image) == 0);
}

TEST_CASE("a handler may save the registers itself, in inline assembly", "[bus]") {
  CHECK(runInterrupted(build(R"(
    static unsigned char ticks;
    static volatile unsigned seven = 7;
    static void handler(void) {
      asm("pha"); asm("txa"); asm("pha"); asm("tya"); asm("pha");
      ++ticks;
      IO[1] = ticks ^ 0x55;
      asm("pla"); asm("tay"); asm("pla"); asm("tax"); asm("pla"); asm("rti");
    }
    int main(void) {
      *(void (**)(void))0xFFFA = handler;
      IO[0] = 1;
      while (ticks < 200)
        if (seven * seven + seven != 56) return 1;
    })")) == 0);
}

TEST_CASE("variables in a named segment keep their order, size and accesses", "[bus]") {
  const std::string config =
      test::simulatorConfig("") +
      fmt::format("MEMORY {{ DEVICE: file = \"\", start = {}, size = $100; }}"
                  "SEGMENTS {{ REGISTERS: load = DEVICE, type = bss; }}",
                  devicePage);
  CHECK(deviceTraffic(R"(
    #pragma bss-name(push, "REGISTERS")
    unsigned char first, unused[2];
    int small;
    unsigned char last;
    #pragma bss-name(pop)
    int main(void) { last = 1; last = 2; first = last; return last - 2; })",
                      {{"a.cfg", config}}, "-C a.cfg") == "w05=01 w05=02 r05 w00=02 r05 ");
}

TEST_CASE("a variable that assembly names is accessed as the source says", "[bus]") {
  Simulator simulator(build(R"(
    unsigned char flag;
    extern unsigned char* const place;
    int main(void) {
      *(unsigned char**)IO = place;
      flag = 1; flag = 2;
      return flag + flag;
    })",
                            {{"b.s", ".import _flag\n.export _place\n_place: .addr _flag\n"}},
                            "b.s"));
  Core& core = simulator.core;
  std::string accesses;
  core.watcher = [&](const BusAccess& access) {
    if (access.address == core.wordAt(devicePage))
      accesses += fmt::format("{}{} ", access.isWrite ? 'w' : 'r', access.value);
  };
  CHECK(simulator.run(cycleLimit) == 4);
  CHECK(accesses == "w1 w2 r2 r2 ");
}

TEST_CASE("a cartridge's program writes no ROM, and needs no constructors or deep stack", "[bus]") {
  constexpr std::uint16_t rom = 0x200, ram = 0x8000, stackPage = 0x100, lowestStack = 0x1E0;
  const std::string config = R"(
    SYMBOLS { __EXEHDR__: type = import; }
    MEMORY {
      ZP: file = "", start = 0, size = 26;  HEADER: file = %O, start = 0, size = 12;
      MAIN: file = %O, start = $200, size = $7E00, define = yes;
      RAM: file = "", start = $8000, size = $2000;
    }
    SEGMENTS {
      ZEROPAGE: load = ZP, type = zp;  EXEHDR: load = HEADER;  CODE: load = MAIN;
      RODATA: load = MAIN;  DATA: load = MAIN, run = RAM, type = rw, define = yes;
      BSS: load = RAM, type = bss, define = yes;
    })";
  const std::string start = R"(
        .export __STARTUP__: absolute = 1, startup
        .import _main, copydata, zerobss, exit
        .importzp sp
startup:
        ldx #$FF
        txs
        stx sp
        lda #$BF
        sta sp+1
        jsr zerobss
        jsr copydata
        jsr _main
        jmp exit
)";
  Simulator simulator(build(R"(
    static unsigned char rows[4][300];
    static volatile unsigned step = 7, depth = 8;
    static unsigned sum(const unsigned char* row, unsigned count) {
      unsigned total = 0;
      while (count--) total += *row++ * step;
      return total;
    }
    static unsigned walk(unsigned n) {
      return n == 0 ? 0 : sum(rows[n % 4], 300) / step - walk(n - 1);
    }
    int main(void) {
      for (unsigned i = 0; i < 300; ++i) rows[depth % 4][i] = i % step;
      return walk(depth) != 2 * 897;
    })",
                            {{"a.cfg", config}, {"start.s", start}}, "-C a.cfg start.s"));
  unsigned strayWrites = 0;
  simulator.core.watcher = [&](const BusAccess& access) {
    strayWrites +=
        access.isWrite && ((access.address >= rom && access.address < ram) ||
                           (access.address >= stackPage && access.address < lowestStack));
  };
  CHECK(simulator.run(cycleLimit) == 0);
  CHECK(strayWrites == 0);
}

TEST_CASE("a delay loop takes time", "[bus]") {
  Simulator simulator(build("int main(void) { for (unsigned i = 0; i < 5000; ++i); }"));
  CHECK(simulator.run(cycleLimit) == 0);
  CHECK(simulator.core.cycles > 5000 * 5);
}
