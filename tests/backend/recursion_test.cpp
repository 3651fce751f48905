/// Recursion that the hardware stack cannot be moved for must stop, rather than wrap round.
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
          int main(void) { return flip(); })"},
       {"down.c", "extern volatile int depth; int up(void);\n"
                  "int down(void) { return --depth ? up() ^ 1 : 1; }\n"},
       {"up.c", "int down(void); int up(void) { return down() ^ 2; }\n"},
       {"main.c", "volatile int depth = DEPTH; int down(void);\n"
                  "int main(void) { return down(); }\n"}});
  const std::string files = GENERATE("variadic.c", "assembly.c", "main.c down.c up.c");
  CAPTURE(files);
  CHECK(statusAtDepth(workspace, files, 41) == 1);
  CHECK(statusAtDepth(workspace, files, 201) == std::nullopt);
}
