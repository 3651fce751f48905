/// Recursion that the hardware stack cannot be moved for. Within a file it must stop rather than
/// wrap round, and through several it must go as deep as cc65's.
#include "backend/core/simulator.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

using namespace brisk;

namespace {

/// The program's exit status, or nothing if it reaches a `brk` first.
std::optional<int> statusAtDepth(test::Workspace& workspace, std::string_view files, int depth) {
  workspace.succeed(
      fmt::format("brisk65 -t sim6502 --no-whole-program -DDEPTH={} -o program {}", depth, files));
  Simulator simulator(workspace.read("program"), {"program"});
  while (!simulator.exitStatus())
    if (simulator.step().mnemonic == Mnemonic::Brk)
      return std::nullopt;
  return simulator.exitStatus();
}

} // namespace

TEST_CASE("recursion stops before it overflows the hardware stack", "[recursion]") {
  test::Workspace workspace(
      {{"variadic.c", "static int count(int n, ...) { return n ? count(n - 1, 0) ^ 1 : 0; }\n"
                      "volatile int depth = DEPTH;\n"
                      "int main(void) { return count(depth); }\n"},
       {"assembly.c", R"(
          volatile int depth = DEPTH;
          static int flip(void) {
            if (--depth == 0) return 1;
            __A__ = flip();
            asm("eor #2");
            return __A__;
          }
          int main(void) { return flip(); })"}});
  const std::string files = GENERATE("-O3 variadic.c", "-O3 assembly.c");
  CAPTURE(files);
  // Below -O3 they have stacked frames, which hold their return addresses.
  CHECK(statusAtDepth(workspace, files + " -O2", 201) == 1);
  CHECK(statusAtDepth(workspace, files, 41) == 1);
  CHECK(statusAtDepth(workspace, files, 201) == std::nullopt);
}

TEST_CASE("recursion through files goes as deep as cc65's", "[recursion]") {
  test::Workspace workspace({{"down.c", R"(
          extern unsigned depth; extern unsigned char total, * volatile cursor;
          void up(char), pong(void), note(void), rise(char), climb(char, char);
          void down(void) { ++*cursor; if (--depth) up(1); ++*cursor; }
          void twice(void) { down(); down(); }
          void sink(void) { note(); *cursor += 2; if (--depth) rise(1); }
          void fall(void) { note(); total += 2; if (--depth) climb(3, 2); }
          void ping(void) { note(); *cursor += 2; if (--depth) pong(); })"},
                             {"up.c", R"(
          extern unsigned char total;
          void down(void), ping(void), sink(void), fall(void);
          void up(char step) { down(); total += step; }
          void rise(char step) { sink(); total += step; }
          void climb(char to, char from) { fall(); total += to - from; }
          void pong(void) { ++total; ping(); }
          void note(void) {})"},
                             {"main.c", R"(
          unsigned depth = DEPTH;
          unsigned char total, * volatile cursor = &total;
          void START(void);
          int main(void) { START(); return total; })"}});
  // All but `ping` fill the hardware stack. cc65 turns a call that ends a function into a jump.
  const auto [start, depth] = GENERATE(std::pair("down", 63), std::pair("sink", 125),
                                       std::pair("fall", 125), std::pair("ping", 5000));
  CAPTURE(start);
  const std::string files = fmt::format("-O -DSTART={} main.c down.c up.c", start);
  workspace.succeed(fmt::format("cl65 -t sim6502 -DDEPTH={} -o reference {}", depth, files));
  const int total = (3 * depth - 1) % 256;
  REQUIRE(workspace.run("sim65 reference").status == total);
  CHECK(statusAtDepth(workspace, files, depth) == total);
}
