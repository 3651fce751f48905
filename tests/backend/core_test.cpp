#include "backend/core/simulator.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <random>

using namespace brisk;

namespace {

constexpr std::uint16_t origin = 0x0400;

Core coreRunning(const std::vector<std::uint8_t>& code) {
  Core core;
  std::ranges::copy(code, core.memory.begin() + origin);
  core.registers.pc = origin;
  return core;
}

/// The accesses of one instruction, after those that fetch it.
std::vector<BusAccess> operandAccesses(Core& core) {
  std::vector<BusAccess> accesses;
  core.watcher = [&](const BusAccess& access) { accesses.push_back(access); };
  const unsigned size = sizeOf(core.step()->mode);
  return {accesses.begin() + size, accesses.end()};
}

/// Whether it can stand in straight-line code that sim65 runs correctly.
bool suitsRandomCode(const InstructionForm& form) {
  using enum Mnemonic;
  const std::array unsuitable{Brk, Jmp, Jsr, Rti, Rts, Sed, Txs, Pha, Php, Pla, Plp};
  return !std::ranges::contains(unsuitable, form.mnemonic) &&
         (form.mnemonic != Rol || form.mode != Mode::AbsoluteX);
}

/// Random instructions, each followed by a record of the registers. At the end the program writes
/// out all the memory that it may have changed.
std::string randomProgram(unsigned seed) {
  std::mt19937 random(seed);
  std::string text = ".export _main\n.import _write, pushax\n_main:\n";
  std::vector<InstructionForm> forms(instructionForms().begin(), instructionForms().end());
  std::erase_if(forms, std::not_fn(suitsRandomCode));
  for (unsigned step = 0; step < 5 * forms.size(); ++step) {
    const InstructionForm& form = forms[step % forms.size()];
    const std::uint8_t x = random(), y = random(), cell = 0x40 + random() % 0x80;
    const unsigned address = 0xa000 + random() % 0x100;
    const bool isPointer = form.mode == Mode::IndirectX || form.mode == Mode::IndirectY;
    const unsigned index = (form.reads & cpu::x) != 0 ? x : y;
    text += fmt::format("lda #{}\nsta {}\nlda #$a0\nsta {}\n", random() % 256, cell, cell + 1);
    if (!isPointer)
      text += fmt::format("lda #{}\nsta {}\nsta {}\n", random() % 256, address, address + index);
    text += fmt::format("lda #{}\npha\nlda #{}\nldx #{}\nldy #{}\nplp\n.byte {}\n", random() & 0xc3,
                        random() % 256, x, y, form.opcode);
    switch (form.mode) {
    case Mode::Implied:
    case Mode::Accumulator: break;
    case Mode::Relative: text += ".byte 1\ninx\n"; break;
    case Mode::Immediate: text += fmt::format(".byte {}\n", random() % 256); break;
    case Mode::ZeroPage:
    case Mode::IndirectY: text += fmt::format(".byte {}\n", cell); break;
    case Mode::ZeroPageY: text += fmt::format(".byte {}\n", (cell - y) & 0xff); break;
    case Mode::ZeroPageX:
    case Mode::IndirectX: text += fmt::format(".byte {}\n", (cell - x) & 0xff); break;
    default: text += fmt::format(".word {}\n", address);
    }
    text += fmt::format("php\nsta {0}\nstx {0}+1\nsty {0}+2\npla\nand #$c3\nsta {0}+3\n"
                        "lda {1}\nsta {0}+4\n",
                        0xa200 + 5 * step, cell);
  }
  return text + "lda #1\nldx #0\njsr pushax\nlda #0\nldx #$a0\njsr pushax\n"
                "lda #0\nldx #$10\njsr _write\nlda #42\nrts\n";
}

} // namespace

TEST_CASE("each instruction takes the cycles that the table gives", "[core]") {
  for (const InstructionForm& form : instructionForms()) {
    if (form.mode == Mode::Relative)
      continue;
    Core core = coreRunning({form.opcode, 0x10, 0x20});
    CAPTURE(nameOf(form.mnemonic), form.opcode);
    CHECK(core.step() == &form);
    CHECK(core.cycles == form.cycles);
  }
}

TEST_CASE("a taken branch costs one cycle more, or two into another page", "[core]") {
  const auto [zero, distance, cycles] =
      GENERATE(table<bool, int, unsigned>({{false, 5, 2}, {true, 5, 3}, {true, -5, 4}}));
  Core core = coreRunning({0xf0, static_cast<std::uint8_t>(distance)});
  core.registers.zero = zero;
  core.step();
  CHECK(core.cycles == cycles);
  CHECK(core.registers.pc == origin + 2 + (zero ? distance : 0));
}

TEST_CASE("the bus shows stray reads and double writes", "[core]") {
  using Accesses = std::vector<BusAccess>;
  SECTION("an indexed read that crosses a page") {
    Core core = coreRunning({0xbd, 0xff, 0x20});
    core.registers.x = 3;
    CHECK(operandAccesses(core) == Accesses{{0x2002, 0xff, false}, {0x2102, 0xff, false}});
  }
  SECTION("any indexed write") {
    Core core = coreRunning({0x9d, 0x00, 0x20});
    core.registers.x = 7;
    CHECK(operandAccesses(core) == Accesses{{0x2007, 0xff, false}, {0x2007, 0, true}});
  }
  SECTION("an increment") {
    Core core = coreRunning({0xee, 0x19, 0xd0});
    CHECK(operandAccesses(core) ==
          Accesses{{0xd019, 0xff, false}, {0xd019, 0xff, true}, {0xd019, 0, true}});
  }
  SECTION("an indirect jump through the end of a page") {
    Core core = coreRunning({0x6c, 0xff, 0x20});
    CHECK(operandAccesses(core) == Accesses{{0x20ff, 0xff, false}, {0x2000, 0xff, false}});
  }
}

TEST_CASE("an interrupt runs its handler and resumes", "[core]") {
  Core core = coreRunning({0xea, 0x18, 0x40}); // nop, and a handler of clc and rti
  core.setWordAt(0xfffa, origin + 1);
  core.registers.carry = core.registers.masksInterrupts = true;
  CHECK_FALSE(core.raise(Interrupt::Irq));
  REQUIRE(core.raise(Interrupt::Nmi));
  CHECK(core.cycles == 7);
  core.step();
  core.step();
  CHECK(core.registers.pc == origin);
  CHECK(core.registers.carry);
  CHECK(core.registers.s == 0xff);
}

TEST_CASE("decimal mode adds and subtracts two digits", "[core]") {
  const auto digits = [](int n) { return static_cast<std::uint8_t>(n / 10 * 16 + n % 10); };
  Core core = coreRunning({0x69, 0, 0xe9, 0});
  core.registers.decimal = true;
  for (int a = 0; a < 100; ++a)
    for (int b = 0; b < 100; ++b) {
      core.memory[origin + 1] = core.memory[origin + 3] = digits(b);
      core.registers = {.a = digits(a), .pc = origin, .decimal = true};
      core.step();
      REQUIRE((core.registers.a == digits((a + b) % 100) && core.registers.carry == (a + b > 99)));
      core.registers.carry = true;
      core.step();
      REQUIRE(core.registers.a == digits(a));
    }
}

TEST_CASE("random code gives the same results and cycles as under sim65", "[core]") {
  const unsigned seed = GENERATE(1, 2, 3, 4);
  test::Workspace workspace;
  Simulator simulator(workspace.link(randomProgram(seed)));
  simulator.capturedOutput.emplace();
  CHECK(simulator.run(1'000'000) == 42);

  const auto [status, output, errors] = workspace.run("sim65 -c program");
  CHECK(status == 42);
  CHECK((output.substr(0, 0x1000) == *simulator.capturedOutput));
  // sim65 may miscount a taken branch at the very end of a page.
  CHECK(std::stod(output.substr(0x1000)) == Approx(simulator.core.cycles).margin(1));
}

TEST_CASE("a simulated program gets its arguments", "[core]") {
  test::Workspace workspace;
  Simulator simulator(workspace.link(R"(
    .export _main
    .import popax, _puts, ldaxidx
    .forceimport initmainargs
    _main: jsr popax
           ldy #5
           jsr ldaxidx
           jsr _puts
           jmp popax
  )"),
                      {"program", "first", "second"});
  simulator.capturedOutput.emplace();
  CHECK(simulator.run(100'000) == 3);
  CHECK(simulator.capturedOutput == "second\n");
}

TEST_CASE("the simulator refuses other files and undocumented opcodes", "[core]") {
  CHECK_THROWS_AS(Simulator("#!/bin/sh\nexit 0\n"), SimulationError);
  Simulator simulator(test::Workspace().link(".export _main\n_main: .byte 2\n"));
  CHECK_THROWS_WITH(simulator.run(100'000), Catch::Contains("illegal opcode $02"));
}
