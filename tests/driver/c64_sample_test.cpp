#include "tests/driver/c64.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

using namespace brisk;

TEST_CASE("the C64 sample paints the Mandelbrot set", "[samples]") {
  constexpr unsigned colourRam = 0xD800, columns = 40, rows = 25;
  test::Workspace workspace;
  // A copy is built, so that no product lands among the sources or is taken from there.
  for (const std::string name : {"Makefile", "mandelbrot.c"})
    workspace.write(name, readInput("samples/c64/" + name));
  workspace.succeed("brisk65 --wrap make");
  Core core;
  std::ranges::fill(core.memory, 0); // The joystick's button reads as pressed.
  REQUIRE(test::runOnC64(core, workspace.read("mandelbrot.prg"), 30'000'000));

  std::string colours;
  for (unsigned cell = 0; cell < rows * columns; ++cell)
    colours +=
        fmt::format("{:x}{}", core.memory[colourRam + cell], (cell + 1) % columns == 0 ? "\n" : "");
  CHECK(colours == readInput("samples/c64/mandelbrot.expected"));
}
