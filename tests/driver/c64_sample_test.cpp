#include "tests/driver/c64.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>

using namespace brisk;

TEST_CASE("the C64 sample paints the Mandelbrot set", "[samples]") {
  constexpr unsigned colourRam = 0xD800, columns = 40, rows = 25, black = 0, blue = 6;
  test::Workspace workspace;
  // A copy is built, so that no product lands among the sources or is taken from there.
  for (const std::string name : {"Makefile", "mandelbrot.c"})
    workspace.write(name, readInput("samples/c64/" + name));
  workspace.succeed("brisk65 --wrap make");
  Core core;
  std::ranges::fill(core.memory, 0); // The joystick's button reads as pressed.
  REQUIRE(test::runOnC64(core, workspace.read("mandelbrot.prg"), 30'000'000));

  const auto colourAt = [&](unsigned column, unsigned row) {
    return core.memory[colourRam + row * columns + column];
  };
  // The set meets the real axis from -2 to 1/4, and a column is a twelfth.
  for (unsigned column = 0; column < columns; ++column) {
    CAPTURE(column);
    CHECK((colourAt(column, rows / 2) == black) == (column >= 4 && column <= 31));
  }
  CHECK(colourAt(0, 0) == blue);
  CHECK(colourAt(columns - 1, rows - 1) == blue);
}
