#include "tests/support/workspace.h"

#include <catch2/catch.hpp>

#include <regex>

using namespace brisk;

namespace {

test::Workspace::Files profiledFiles() {
  return {{"main.c", R"(#include <stdio.h>
void tick(void);
int main(int argc, char** argv) {
  for (int i = 0; i < 300; ++i) tick(); /* <b>&marked */
  puts(argv[argc - 1]);
  return 7;
})"},
          {"tick.c", R"(volatile long ticks;
void tick(void) {
  ticks = ticks * 3 + 1;
})"}};
}

/// The number that the pattern's group matches, or -1.
long figureIn(const std::string& text, const std::string& pattern) {
  std::smatch match;
  if (!std::regex_search(text, match, std::regex(pattern)))
    return -1;
  std::string digits = match[1];
  std::erase(digits, ',');
  return std::stol(digits);
}

} // namespace

TEST_CASE("the profile counts what sim65 does, by function and by line", "[profile]") {
  test::Workspace workspace(profiledFiles());
  const test::Outcome profiled = workspace.run("brisk65 -O0 --profile -o p main.c tick.c -- word");
  CHECK(profiled.status == 7);
  CHECK(profiled.output == "word\n");

  // Debian's sim65 is a cycle out on a branch at the very end of a page.
  const long simulated = figureIn(workspace.run("sim65 -c p word").output, R"((\d+) cycles)");
  CHECK(figureIn(profiled.errors, R"(([\d,]+) cycles)") == Approx(simulated).epsilon(0.01));
  CHECK(figureIn(profiled.errors, R"(% +(\d+) +\d+ +\d+  tick\n)") == 300);
  CHECK(figureIn(profiled.errors, R"(% +(\d+) +\d+ +\d+  main\n)") == 1); // A tail call.
  CHECK(figureIn(profiled.errors, R"(([\d,]+) +[\d.]+% +\d+  tick\.c:3 )") > simulated / 2);
}

TEST_CASE("the profile's page shows source as text, beside its assembly", "[profile]") {
  test::Workspace workspace(profiledFiles());
  CHECK(workspace.run("brisk65 -O0 --profile-page p.html main.c tick.c").status == 7);
  const std::string page = workspace.read("p.html");
  CHECK_THAT(page, Catch::Contains("&#60;b&#62;&#38;marked") && Catch::Contains("jsr _tick"));
}

TEST_CASE("the profile's page replaces only a page", "[profile]") {
  test::Workspace workspace(profiledFiles());
  CHECK_THAT(workspace.fail("brisk65 --profile-page tick.c main.c"), Catch::Contains("overwrite"));
  CHECK(workspace.read("tick.c") == profiledFiles()[1].second);
  for (int run = 0; run < 2; ++run)
    CHECK(workspace.run("brisk65 --profile-page p.html main.c tick.c").status == 7);
}

TEST_CASE("a profiled program may read and write files", "[profile]") {
  test::Workspace workspace({{"in", "some text"}, {"a.c", R"(
    #include <stdio.h>
    int main(void) {
      FILE *in = fopen("in", "r"), *out = fopen("out", "w");
      for (int c; (c = fgetc(in)) != EOF;) fputc(c == ' ' ? '_' : c, out);
      return fclose(in) || fclose(out) || fopen("absent", "r");
    })"}});
  workspace.succeed("brisk65 --profile a.c");
  CHECK(workspace.read("out") == "some_text");
}

TEST_CASE("a program that never ends is profiled up to the limit", "[profile]") {
  test::Workspace workspace({{"a.c", "volatile char c; int main(void) { for (;;) ++c; }"}});
  const std::string report = workspace.run("brisk65 --profile --max-cycles 50000 a.c").errors;
  CHECK(figureIn(report, R"(([\d,]+) cycles)") == Approx(50'000).margin(7).epsilon(0));
  CHECK_THAT(report, Catch::Contains("a.c:1"));
}
