#include "ir/diagnostic_printer.h"

#include <catch2/catch.hpp>

using namespace brisk;
using Catch::Contains;

TEST_CASE("the caret stays under its text", "[diagnostics]") {
  Sources sources;
  Diagnostics diagnostics;
  const FileId file = sources.add("a.c", "\t\xC3\xA9\xE9\x1B bad;\n");
  diagnostics.error({file, 1, 7, 3}, "wrong").note({}, "a hint");
  CHECK(DiagnosticPrinter(sources).render(diagnostics, {}) ==
        "a.c:1:7: error: wrong\n"
        "    1 |         \xC3\xA9<E9><1B> bad;\n"
        "      |                   ^~~\n"
        "brisk65: note: a hint\n");
  CHECK_THAT(DiagnosticPrinter(sources).render(diagnostics, {.colour = true}),
             Contains("\x1B[31m"));
}

TEST_CASE("ranges on the caret's line are underlined", "[diagnostics]") {
  Sources sources;
  Diagnostics diagnostics;
  const FileId file = sources.add("a.c", "x = left\t<< right;\nelsewhere;\n");
  diagnostics.error({file, 1, 10, 2}, "wrong").ranges = {
      {file, 1, 5, 4}, {file, 1, 13, 5}, {file, 2, 1, 9}, {}};
  CHECK(DiagnosticPrinter(sources).render(diagnostics, {}) == "a.c:1:10: error: wrong\n"
                                                              "    1 | x = left        << right;\n"
                                                              "      |     ~~~~        ^~ ~~~~~\n");
}

TEST_CASE("a long line is cut around the place", "[diagnostics]") {
  Sources sources;
  Diagnostics diagnostics;
  const FileId file = sources.add("a.c", std::string(500, 'a') + "X" + std::string(500, 'b'));
  diagnostics.error({file, 1, 501, 1}, "wrong");
  CHECK_THAT(DiagnosticPrinter(sources).render(diagnostics, {}),
             Contains("| ..." + std::string(80, 'a') + "X" + std::string(79, 'b') + "...\n" +
                      "      | " + std::string(83, ' ') + "^\n"));
}

TEST_CASE("switches choose what is shown and what fails", "[diagnostics]") {
  const Sources sources;
  Diagnostics diagnostics;
  diagnostics.warning("idle", {}, "w");
  diagnostics.remark({}, "r");
  DiagnosticPrinter printer(sources);
  CHECK(printer.render(diagnostics, {.disabledWarnings = {"idle"}}).empty());
  CHECK(printer.render(diagnostics, {}) == "brisk65: warning: w [-Widle]\n");
  CHECK(printer.render(diagnostics, {.showsRemarks = true}) == "brisk65: remark: r\n");
  CHECK(printer.errorCount() == 0);
  CHECK(printer.render(diagnostics, {.warningsAreErrors = true}) == "brisk65: error: w [-Widle]\n");
  CHECK(printer.errorCount() == 1);

  const auto errorsUnder = [&](const DiagnosticOptions& options) {
    DiagnosticPrinter fresh(sources);
    fresh.render(diagnostics, options);
    return fresh.errorCount();
  };
  CHECK(errorsUnder({.isErrorByName = {{"idle", true}}}) == 1);
  CHECK(errorsUnder({.warningsAreErrors = true, .isErrorByName = {{"idle", false}}}) == 0);
}

TEST_CASE("a flood of errors is cut short", "[diagnostics]") {
  const Sources sources;
  Diagnostics diagnostics;
  for (unsigned index = 1; index <= 100; ++index)
    diagnostics.error({}, "{}", index);
  CHECK_THAT(DiagnosticPrinter(sources).render(diagnostics, {}),
             Catch::EndsWith("error: 20\nbrisk65: note: further errors are not shown\n"));
}
