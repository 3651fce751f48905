/// A C function that an interrupt enters must leave the main program's frames, zero page and
/// runtime scratch bytes alone, wherever the main program has got to.
#include "backend/core/simulator.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <array>

using namespace brisk;

namespace {

/// The handler saves the registers and nothing else.
constexpr auto stubs = R"(
        .export _arm, _disarm
        .import _on_interrupt
_arm:   lda #<handler
        sta $FFFE
        lda #>handler
        sta $FFFF
        cli
        rts
_disarm:
        sei
        rts
handler:
        pha
        txa
        pha
        tya
        pha
        jsr _on_interrupt
        pla
        tay
        pla
        tax
        pla
        rti
)";

/// Both sides use `blend`, which has a local array, a multiply and a divide, and `depth`, which
/// recurses.
constexpr auto program = R"(
void arm(void), disarm(void);
volatile unsigned first = 1234, second = 57;
volatile unsigned char entered, faults, two = 2;

static unsigned depth(unsigned char n, unsigned x) { return n ? x - depth(n - 1, x + 3) : x; }

static unsigned blend(unsigned a, unsigned b)
{
    unsigned char digits[4], i;
    unsigned product = a * b;

    for (i = 0; i < 4; ++i)
        digits[i] = product >> i;
    return product + a / b + digits[b & 3] + depth(two, a);
}

void on_interrupt(void)
{
    entered = 1;
    faults |= blend(first + 1000, second + 1) != 912u;
}

int main(void)
{
    unsigned sum;

    arm();
    sum = blend(first, second);
    sum ^= blend(first * second, second + 245);
    disarm();
    return sum != 11242u ? 1 : faults ? 2 : entered ? 0 : 3;
}
)";
constexpr int neverInterrupted = 3;

/// Raises an interrupt before each of the instructions from `first` to `last`, counting those that
/// the main program runs with interrupts on, and gives the exit status.
int runInterrupted(const std::string& image, long first, long last) {
  constexpr std::uint64_t cycleLimit = 50'000'000;
  Simulator simulator(image);
  Core& core = simulator.core;
  core.registers.masksInterrupts = true;
  for (long count = 0; !simulator.exitStatus() && core.cycles < cycleLimit; simulator.step()) {
    if (core.registers.masksInterrupts)
      continue;
    if (count >= first && count <= last && core.raise(Interrupt::Irq))
      while (core.registers.masksInterrupts && core.cycles < cycleLimit)
        simulator.step();
    ++count;
  }
  return simulator.exitStatus().value_or(-1);
}

} // namespace

TEST_CASE("an interrupt at any instruction corrupts nothing", "[interrupts]") {
  const std::string level = GENERATE("-O0", "-O2", "-O3", "-Oz");
  CAPTURE(level);
  test::Workspace workspace({{"main.c", program}, {"stubs.s", stubs}});
  workspace.succeed("brisk65 -t sim6502 -o image main.c stubs.s " + level);
  const std::string image = workspace.read("image");

  long point = 0;
  while (runInterrupted(image, point, point) == 0)
    ++point;
  CAPTURE(point);
  CHECK(runInterrupted(image, point, point) == neverInterrupted);
  CHECK(point > 300);
  CHECK(runInterrupted(image, 0, point) == 0);
}

TEST_CASE("with no other zero page, a handler borrows the scratch bytes", "[interrupts]") {
  test::Workspace workspace({{"main.c", R"(
    void arm(void), disarm(void);
    unsigned char counts[2], *volatile theirs = counts, *volatile ours = counts + 1;
    void on_interrupt(void) { ++*theirs; }
    int main(void) { arm(); *ours += 5; disarm(); return counts[1] != 5 || counts[0] < 3; })"},
                             {"stubs.s", stubs}});
  workspace.succeed(
      "brisk65 -t sim6502 --reserve-zero-page=$1A-$FF -Ln labels -o image main.c stubs.s");
  CHECK_THAT(workspace.read("labels"), Catch::Contains("reentrant_borrow"));
  CHECK(runInterrupted(workspace.read("image"), 0, 100) == 0);
}

TEST_CASE("a small exported handler gives back the scratch bytes that it pushes", "[interrupts]") {
  test::Workspace workspace({{"main.c", R"(
    void arm(void), disarm(void);
    unsigned char counts[2], *theirs = counts, *ours = counts + 1;
    void on_interrupt(void) { ++*theirs; }
    int main(void) { arm(); *ours += 5; disarm(); return counts[1] != 5 || counts[0] < 3; })"},
                             {"stubs.s", stubs}});
  workspace.succeed("brisk65 -t sim6502 --no-whole-program -o image main.c stubs.s");
  CHECK(runInterrupted(workspace.read("image"), 0, 100) == 0);
}

TEST_CASE("threads may be switched at any instruction", "[interrupts]") {
  // Each function holds far more than the scratch bytes can.
  test::Workspace workspace({{"work.c", R"(
    #include <stdlib.h>
    volatile unsigned char rounds = 5;
    static long fold(long a, long b, long c, long d, long e, unsigned char n) {
      return n ? fold(b, c, d, e ^ n, a + c, n - 1) - b : a + b - c + d * e;
    }
    unsigned work(unsigned seed) {
      long a = seed, b = a * 77, c = b * 91, d = c ^ 0x12345678, e = d >> 3, f = e + a, g = ~b, t;
      unsigned char i;
      for (i = 0; i < rounds; ++i) {
        t = a, a = b, b = c, c = t;
        d += a ^ e, e -= b | f, f ^= c + g, g += d / 1001;
      }
      __A__ = rounds;
      asm("asl a");
      i = __A__;
      t = i + fold(a, b, c, d, e, rounds) + f + g;
      return t ^ t >> 16;
    }
    volatile unsigned results[2];
    volatile unsigned char finished;
    void second(void) {
      results[1] = work(4321);
      for (finished = 1;;) {}
    }
    void start(void (*thread)(void));
    int main(void) {
      const unsigned other = work(4321), own = work(1234);
      start(second);
      results[0] = work(1234);
      while (!finished) {}
      exit((results[0] != own) + 2 * (results[1] != other));
    })"},
                             {"start.s", R"(
        .export _start
_start: sta $FFFE       ; Tells the test where the other thread starts.
        stx $FFFF
        cli
        rts
)"}});
  const std::string level = GENERATE("-O0", "-O2", "-O3", "-Oz");
  const unsigned slice = GENERATE(1, 7, 61);
  CAPTURE(level, slice);
  workspace.succeed("brisk65 -t sim6502 --no-whole-program -o image work.c start.s " + level);

  Simulator simulator(workspace.read("image"));
  Core& core = simulator.core;
  for (core.registers.masksInterrupts = true; core.registers.masksInterrupts;)
    simulator.step();
  // The other thread has its own registers, zero page and C stack, and half the hardware stack.
  auto registers = core.registers;
  registers.pc = core.wordAt(0xFFFE);
  registers.s = 0x7F;
  std::array<std::uint8_t, 26> zeroPage{0x00, 0x80};
  for (long steps = 1; !simulator.exitStatus() && steps < 1'000'000; ++steps) {
    if (steps % slice == 0) {
      std::swap(registers, core.registers);
      std::ranges::swap_ranges(zeroPage, core.memory);
    }
    simulator.step();
  }
  CHECK(simulator.exitStatus() == 0);
}
