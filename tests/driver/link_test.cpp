// Whole-program optimisation through objects, libraries and makefiles.
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

using namespace brisk;
using Catch::Contains;
using test::simulatorConfig;
using test::Workspace;

namespace {

Workspace::Files twoFiles() {
  return {
      {"main.c", "int twice(int);\nint main(void) { return twice(21); }\n"},
      {"twice.c", "int twice(int n) { return n + n; }\n"},
  };
}

/// Runs `prog`, and tells from the map whether `twice` was left as a function for all to see.
bool exportsTwice(Workspace& workspace) {
  CHECK(workspace.run("sim65 prog").status == 42);
  return workspace.read("map").contains("_twice");
}

} // namespace

TEST_CASE("objects link with the stock ld65, and better with ours", "[link]") {
  Workspace workspace(twoFiles());
  workspace.succeed("brisk65 -t sim6502 -c main.c twice.c");
  const std::string arguments = " -t sim6502 -o prog -m map main.o twice.o sim6502.lib";
  workspace.succeed("ld65" + arguments);
  CHECK(exportsTwice(workspace));
  workspace.succeed("brisk65-ld65" + arguments);
  CHECK_FALSE(exportsTwice(workspace));
  workspace.succeed("BRISK65_OPTIONS=--no-whole-program brisk65-ld65" + arguments);
  CHECK(exportsTwice(workspace));
}

TEST_CASE("files can be kept apart in one command", "[link]") {
  Workspace workspace(twoFiles());
  workspace.succeed("brisk65 -t sim6502 -o prog -m map --no-whole-program main.c twice.c");
  CHECK(exportsTwice(workspace));
  CHECK_THAT(workspace.succeed("brisk65 --emit=asm --no-whole-program main.c twice.c"),
             Contains(".import _twice") && Contains(".export _twice"));
  CHECK_THAT(workspace.fail("brisk65 --interpret --no-whole-program main.c twice.c"),
             Contains("leaves no single program"));
}

TEST_CASE("--wrap takes over a makefile's tools", "[link]") {
  Workspace workspace(twoFiles());
  workspace.write("unwanted.c", "int absent(void);\nint unwanted(void) { return absent(); }\n");
  workspace.write("Makefile", "prog: main.o own.lib\n"
                              "\t$(BIN)ld65 -t sim6502 -o $@ -m map $^ sim6502.lib\n"
                              "own.lib: unwanted.o twice.o\n"
                              "\tar65 a $@ $^\n"
                              "%.o: %.c\n"
                              "\t$(BIN)cc65 -Oirs -t sim6502 $<\n"
                              "\t$(BIN)ca65 $*.s\n");
  SECTION("found in PATH") { workspace.succeed("brisk65 -O3 --wrap make"); }
  SECTION("found in a folder") { workspace.succeed("brisk65 -O3 --wrap make BIN=$(BRISK65_BIN)/"); }
  SECTION("found in CC65_HOME") {
    workspace.succeed("mkdir -p home/bin");
    workspace.succeed(R"(sh -c "ln -s $(which ca65 cc65 ld65) home/bin")");
    workspace.succeed("CC65_HOME=home brisk65 -O3 --wrap make BIN=$(CC65_HOME)/bin/");
  }
  CHECK_FALSE(exportsTwice(workspace));
  CHECK_THAT(workspace.read("main.s"), Contains(" -O3\""));
  CHECK(workspace.run("brisk65 --wrap make absent").status == 2);
}

TEST_CASE("IR that no longer describes its object is not used", "[link]") {
  Workspace workspace(twoFiles());
  workspace.succeed("brisk65 -t sim6502 -S twice.c");
  std::string assembly = workspace.read("twice.s"), reason;
  SECTION("edited") {
    assembly += "\nnop\n";
    reason = "its assembly was edited";
  }
  SECTION("from another version") {
    assembly.at(assembly.find("\"brisk65 ") + 9) = '9';
    reason = "brisk65 9.";
  }
  workspace.write("twice.s", assembly);
  CHECK_THAT(workspace.run("brisk65 -t sim6502 -o prog -m map main.c twice.s").errors,
             Contains("is linked as it is: " + reason));
  CHECK(exportsTwice(workspace));
}

TEST_CASE("what foreign code imports stays reachable", "[link]") {
  Workspace workspace(twoFiles());
  SECTION("by assembly") {
    workspace.write("a.s", ".import _twice\n.word _twice\n");
    workspace.succeed("brisk65 -t sim6502 -o prog -m map main.c twice.c a.s");
  }
  SECTION("by the config") {
    workspace.write("a.cfg", simulatorConfig("") + "SYMBOLS { _twice: type = import; }");
    workspace.succeed("brisk65 -t sim6502 -C a.cfg -o prog -m map main.c twice.c");
  }
  SECTION("by -u") {
    workspace.succeed("brisk65 -t sim6502 -u _twice -o prog -m map main.c twice.c");
  }
  CHECK(exportsTwice(workspace));
}

TEST_CASE("a named segment is filled in the order of the link", "[link]") {
  const auto part = [](char name) {
    return fmt::format("#pragma rodata-name(\"TABLE\")\nconst char {0} = '{0}';\n", name);
  };
  Workspace workspace({{"a.cfg", simulatorConfig("TABLE: load = MAIN, define = yes;")},
                       {"a.c", part('a')},
                       {"b.s", ".segment \"TABLE\"\n.byte 'b'\n"},
                       {"c.c", part('c')},
                       {"main.c", "#include <stdio.h>\nextern char _TABLE_RUN__[];\n"
                                  "int main(void) { printf(\"%.3s\", _TABLE_RUN__); }"}});
  CHECK(workspace.succeed("brisk65 --run -C a.cfg main.c a.c b.s c.c") == "abc");
  CHECK(workspace.succeed("brisk65 --run -C a.cfg main.c b.s c.c a.c") == "bca");
}

TEST_CASE("a missing definition is shown where it is used", "[link]") {
  Workspace workspace(twoFiles());
  CHECK_THAT(workspace.fail("brisk65 -o prog main.c"),
             Contains("main.c:2:") && Contains("error: 'twice' is not defined"));
  CHECK_FALSE(workspace.has("prog"));
  CHECK_THAT(workspace.fail("brisk65 -t sim6502 twice.c"), Contains("the program has no 'main'"));
}

TEST_CASE("the stock ld65 shows a missing definition in the C", "[link]") {
  Workspace workspace(twoFiles());
  workspace.succeed("brisk65 -t sim6502 -c main.c " + GENERATE(as<std::string>(), "", "-g"));
  CHECK_THAT(workspace.run("ld65 -t sim6502 -o prog main.o sim6502.lib").errors,
             Catch::Matches(R"([^]*main\.c[(:]2[^]*)") && !Contains("main.s"));
}

TEST_CASE("a file compiled apart keeps its locals out of BSS", "[link]") {
  Workspace workspace({{"a.c", R"(
    #include <string.h>
    volatile long in = 5;
    static void fill(char* to) { for (char i = 0; i < 39; ++i) to[i] = in; to[39] = 0; }
    void clear(char* to, int index) {
      asm("ldy #%o+1\n jsr ldaxysp\n sta ptr1\n stx ptr1+1", to);
      asm("ldy #%o+1\n jsr ldaxysp\n tay\n lda #0\n sta (ptr1),y", index);
    }
    int main(void) {
      struct { char text[40]; long sum; } state;
      long a = in, b = in, c = in, d = in, e = in, f = in;
      fill(state.text);
      clear(state.text, 20);
      state.sum = strlen(state.text);
      return state.sum + a + b + c + d + e + f;
    })"}});
  workspace.succeed("brisk65 -t sim6502 -S a.c");
  CHECK_THAT(workspace.read("a.s"), !Contains(".res"));
  workspace.succeed("cl65 -t sim6502 -o prog a.s");
  CHECK(workspace.run("sim65 prog").status == 50);
}

TEST_CASE("a name in inline assembly is not taken for a use of the stack", "[link]") {
  Workspace workspace({{"a.c", R"(
    extern volatile unsigned char port;
    unsigned char wait(void);
    unsigned char draw(void) {
      const unsigned char kept = port;
      asm("lda sprites\n dec population");
      return wait() + kept;
    })"}});
  CHECK_THAT(workspace.succeed("brisk65 -t sim6502 -S -o - a.c"), !Contains(".res"));
}

TEST_CASE("-O2 takes no memory from the heap to save cycles", "[link]") {
  Workspace workspace({{"a.c", R"(
    #include <stdlib.h>
    static int walk(int n) { return n < 2 ? n : walk(n - 1) * walk(n - 2) + n; }
    int main(void) { return walk(rand()) + HEAP; })"}});
  const auto takesPages = [&](const std::string& options) {
    return workspace.succeed("brisk65 --emit=asm a.c " + options).contains(".res 256");
  };
  CHECK(takesPages("-O2 -DHEAP=0"));
  CHECK(takesPages("-O3 -DHEAP=(int)malloc(1)"));
  CHECK_FALSE(takesPages("-O2 -DHEAP=(int)malloc(1)"));
}

TEST_CASE("a routine that only a pass calls is linked", "[link]") {
  Workspace workspace({{"a.c", "int main(void) { int table[300] = {0}; return table[3]; }"}});
  workspace.succeed("brisk65 -O0 --run a.c");
}

TEST_CASE("a program that overflows is built again, smaller", "[link]") {
  Workspace workspace({{"a.c", R"(
    volatile unsigned char in = 3, out[8];
    static unsigned char mix(unsigned char n) { return n * in + (n ^ in) * 5; }
    int main(void) {
      for (unsigned char i = 0; i < 8; ++i) out[i] = mix(i) + mix(i + 1);
      return out[1];
    })"}});
  workspace.succeed("brisk65 -t sim6502 -Oz -o small a.c");
  workspace.succeed("brisk65 -t sim6502 -O3 -o fast a.c");
  const unsigned room = workspace.read("small").size() + 8;
  REQUIRE(workspace.read("fast").size() > room + 12);

  workspace.write("a.cfg", simulatorConfig("", room));
  const test::Outcome outcome = workspace.run("brisk65 --run -O3 -C a.cfg a.c");
  CHECK(outcome.status == 24);
  CHECK_THAT(outcome.errors, Contains("built smaller") && !Contains("overflows"));

  // One address is just past the small program, and the other is in the code of any.
  for (const unsigned address : {0x200 + room, 0x250U}) {
    workspace.write("b.c", fmt::format("char peek(void) {{ return *(char*){}; }}", address));
    CHECK_THAT(workspace.run("brisk65 --run -O3 -u _peek a.c b.c").errors,
               Contains("built smaller"));
  }

  workspace.write("a.cfg", simulatorConfig("", 50));
  CHECK_THAT(workspace.fail("brisk65 -t sim6502 -o fast -C a.cfg a.c"), Contains("overflows"));
  CHECK_FALSE(workspace.has("fast"));
}

TEST_CASE("a program that cannot fit is told what is largest in it", "[link]") {
  Workspace workspace({{"a.cfg", simulatorConfig("", 0x1000)},
                       {"b.s", ".rodata\n.res 2000\n"},
                       {"a.c", "volatile char small[900];\n"
                               "volatile char large[3000];\n"
                               "int main(void) { return small[1] + large[2]; }"}});
  const std::string errors = workspace.fail("brisk65 -t sim6502 -C a.cfg a.c b.s");
  CHECK_THAT(errors, Catch::Matches(R"([^]*segment 'BSS' overflows memory area 'MAIN' by \d+ bytes)"
                                    R"([^]*a\.c:2:\d+: note: 'large' takes 3000 bytes of BSS)"
                                    R"([^]*'b\.o' takes 2000 bytes of RODATA)"
                                    R"([^]*a\.c:1:\d+: note: 'small' takes 900 bytes[^]*)"));

  // cc65's scanf is replaced by one that reads floats, and so takes no room.
  workspace.write("a.c", "#include <stdio.h>\n"
                         "float f; int main(void) { return scanf(\"%f\", &f); }");
  workspace.write("small.cfg", simulatorConfig("", 0x200));
  CHECK_THAT(workspace.fail("brisk65 -t sim6502 -C small.cfg a.c"),
             Contains("overflows") && Contains("takes") && !Contains("_scanf.o"));

  workspace.write("a.c", "int main(void) { volatile char a[40000], b[30000]; return *a + *b; }");
  CHECK_THAT(workspace.fail("brisk65 -t sim6502 a.c"),
             Contains("a.c:1:") && Contains("local variables of 'main' take 70000 bytes"));
}
