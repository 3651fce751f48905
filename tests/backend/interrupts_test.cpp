/// A C function that an interrupt enters must leave the main program's frames, zero page and
/// runtime scratch bytes alone, wherever the main program has got to.
#include "backend/core/simulator.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>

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
