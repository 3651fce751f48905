// Hot tables stay within a page wherever the program starts, unless that does not fit.
#include "driver/cc65/label_file.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <map>

using namespace brisk;
using test::Workspace;

namespace {

Workspace::Files tableReader() {
  return {{"a.c", R"(
    const unsigned char table[200] = {1, 2, 3, [199] = 4};
    volatile unsigned char in = 199, out;
    int main(void) {
      for (unsigned count = 0; count < 20000; ++count) out = table[in];
      return out;
    })"}};
}

/// Links and runs the program with `lead` bytes before its table, in `room` bytes of memory.
std::map<std::string, long> labelsOf(Workspace& workspace, long lead, long room) {
  workspace.write("lead.s", fmt::format(".rodata\n.res {}\n", lead));
  workspace.write("a.cfg", test::simulatorConfig("", room));
  const test::Outcome outcome =
      workspace.run("brisk65 --run -O3 -u _table -Ln labels -C a.cfg lead.s a.c");
  CHECK(outcome.status == 4);
  CHECK(outcome.errors.empty());
  CHECK_FALSE(workspace.read("labels").contains("gap"));
  return {std::from_range, parseLabelFile(workspace.read("labels"))};
}

} // namespace

TEST_CASE("a hot table is moved to lie within a page, if there is room", "[pages]") {
  Workspace workspace(tableReader());
  bool wasMoved = false;
  for (const long lead : {0, 90, 180}) {
    const auto labels = labelsOf(workspace, lead, 0x1000);
    const long table = labels.at("_table");
    CHECK(table % 256 + 200 <= 256);
    if (table % 256 != 0)
      continue;
    wasMoved = true;
    const long size = labels.at("__MAIN_LAST__") - labels.at("__MAIN_START__");
    CHECK(labelsOf(workspace, lead, size - 1).at("_table") < table);
  }
  CHECK(wasMoved);
}
