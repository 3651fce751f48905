// A project may define the library's names itself, and then gets its own functions.
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>

using namespace brisk;
using test::Workspace;

namespace {

/// Builds `main.c` with cc65's build of `own.c`, linked in each way in turn, and runs it.
test::Outcome runWithOwnFunctions(const std::string& main, const std::string& own) {
  Workspace workspace({{"main.c", main}, {"own.c", own}});
  workspace.succeed("cl65 -t sim6502 -c own.c");
  workspace.succeed("ar65 a own.lib own.o");
  workspace.succeed("brisk65 -t sim6502 -O3 -c main.c");
  const auto [linker, file] = GENERATE(table<std::string, std::string>(
      {{"ld65", "own.o"}, {"brisk65-ld65", "own.o"}, {"brisk65-ld65", "own.lib"}}));
  UNSCOPED_INFO(linker << ' ' << file);
  workspace.succeed(linker + " -t sim6502 -o prog main.o " + file + " sim6502.lib");
  return workspace.run("sim65 prog");
}

} // namespace

TEST_CASE("the user's function is called in place of one that would be inlined", "[library]") {
  CHECK(runWithOwnFunctions(R"(
    #include <ctype.h>
    #include <stdlib.h>
    #include <string.h>
    volatile char one = '1';
    int main(void) {
      unsigned char sum = 0;
      for (char text[] = {one, 0}; text[0] < '4'; ++text[0])
        sum += toupper(text[0]) + abs(text[0]) + atoi(text) + strlen(text) + strlen("constant");
      return sum;
    })",
                            R"(
    int toupper(int) { return 1; }
    int abs(int) { return 2; }
    int atoi(const char*) { return 3; }
    unsigned strlen(const char*) { return 4; })")
            .status == 3 * (1 + 2 + 3 + 4 + 4));
}

TEST_CASE("the user's function may do what the library's does not", "[library]") {
  // This `remove` writes through its argument, `puts` keeps it, and `isalpha` has a memory.
  CHECK(runWithOwnFunctions(R"(
    void remove(unsigned char* life), puts(unsigned char* place);
    int isalpha(int), peek(void);
    static unsigned char lives = 3, shown;
    int main(void) {
      remove(&lives);
      puts(&shown);
      shown = 40;
      isalpha(0);
      return lives + peek() + 100 * isalpha(0);
    })",
                            R"(
    static unsigned char *kept, calls;
    void remove(unsigned char* life) { --*life; }
    void puts(unsigned char* place) { kept = place; }
    int peek(void) { return *kept; }
    int isalpha(int) { return ++calls; })")
            .status == 242);
}

TEST_CASE("the user's printf is called, though cc65's sprintf is linked", "[library]") {
  const test::Outcome outcome = runWithOwnFunctions(R"(
    #include <stdio.h>
    int main(void) { char text[8]; return sprintf(text, "%d", 123) + printf("%s", text); })",
                                                    "int printf(const char*, ...) { return 50; }");
  CHECK(outcome.status == 53);
  CHECK(outcome.output.empty());
}

TEST_CASE("the library calls a function that the program overrides", "[library]") {
  const std::string overriding = GENERATE(as<std::string>(), R"(
    size_t fwrite(const void* bytes, size_t size, size_t count, FILE* file) {
      total += size * count;
      return count;
    })",
                                          R"(
    int vfprintf(FILE* file, const char* format, va_list arguments) { return total = 5; })");
  Workspace workspace({{"a.c", "#include <stdio.h>\nstatic int total;" + overriding +
                                   "int main(void) { printf(\"%d\", 12345); return total; }"}});
  const test::Outcome outcome = workspace.run("brisk65 --run a.c");
  CHECK(outcome.status == 5);
  CHECK(outcome.output.empty());
}

TEST_CASE("the library does not call a static function that has one of its names", "[library]") {
  Workspace workspace({{"a.c", R"(
    int printf(const char*, ...);
    static int fwrite(int a, int b, int c, int d) { return a + b + c + d; }
    int main(void) { printf("%d", fwrite(1, 2, 3, 4)); })"}});
  CHECK(workspace.succeed("brisk65 --run a.c") == "10");
}

TEST_CASE("a file compiled apart gets our math.h only if it includes it", "[library]") {
  Workspace workspace({{"own.c", "float sin(float degrees) { return degrees / 90; }"},
                       {"theirs.c", "float sin(float);\nint main(void) { return sin(180); }"},
                       {"ours.c", "#include <math.h>\nint main(void) { return sqrt(49); }"}});
  CHECK(workspace.run("brisk65 --run --no-whole-program theirs.c own.c").status == 2);
  CHECK(workspace.run("brisk65 --run --no-whole-program ours.c").status == 7);
}
