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

TEST_CASE("assembly may resume a function where an earlier call stopped", "[link]") {
  Workspace workspace({{"resume.s", R"(
        .importzp ptr1
        .export _mark, _go_back
_mark:
        sta ptr1
        stx ptr1+1
        pla
        tax
        ldy #0
        sta (ptr1),y
        pla
        iny
        sta (ptr1),y
        pha
        txa
        pha
        rts
_go_back:
        sta ptr1
        stx ptr1+1
        tsx
        ldy #1
        lda (ptr1),y
        beq first
        sta $0102,x
        dey
        lda (ptr1),y
        sta $0101,x
first:  rts
)"},
                       {"a.c", R"(
    #include <stdio.h>
    void mark(void** place);
    void go_back(void** place);
    #define YIELD(value) do { isResumed = 0; mark(&place); if (!isResumed) return value; } while (0)
    static void* place;
    static int total;
    static void set(int n) { total = n; }
    static int get(void) { return total; }
    static int next(int step) {
      char isResumed = 1;
      go_back(&place);
      set(step * 100);
      YIELD(step * 3);
      for (;;) {
        set(get() + step * 3);
        YIELD(get());
      }
    }
    int main(void) {
      printf("%d ", next(1));
      set(7);
      for (int i = 2; i < 5; ++i) printf("%d ", next(i));
    })"}});
  const std::string level = GENERATE(as<std::string>(), "-O0", "-O2", "-O3", "-Oz");
  workspace.succeed("ca65 resume.s");
  const std::string compile = fmt::format("brisk65 -t sim6502 --verify {} ", level);
  const std::string link = compile + "-o prog a.c resume.o";
  SECTION("found at the link") { workspace.succeed(link); }
  SECTION("found at the link, for a file kept apart") {
    workspace.succeed(link + " --no-whole-program");
  }
  SECTION("known by its use, for the stock ld65") {
    workspace.succeed(compile + "-c a.c");
    workspace.succeed("ld65 -t sim6502 -o prog a.o resume.o sim6502.lib");
  }
  CHECK(workspace.succeed("sim65 prog") == "3 13 22 34 ");
}

TEST_CASE("a function may be resumed by routines that keep its place themselves", "[link]") {
  Workspace workspace({{"resume.s", R"(
        .export _mark, _go_back
place:  .word 0
_mark:  tsx
        lda $0101,x
        sta place
        lda $0102,x
        sta place+1
        rts
_go_back:
        lda place+1
        beq first
        tsx
        sta $0102,x
        lda place
        sta $0101,x
first:  rts
)"},
                       {"a.c", R"(
    void mark(MARKED), go_back(char slot);
    static int count;
    static int next(void) {
      char isResumed = 1;
      go_back(0);
      for (count = 5;; ++count) {
        isResumed = 0;
        mark(0);
        if (!isResumed) return count;
      }
    }
    int main(void) { next(); next(); return next(); })"}});
  // Routines that do not look like a pair are suspected only at -O0.
  const std::string options = GENERATE(as<std::string>(), "-O2 -DMARKED=char", "-O0 -DMARKED=int");
  workspace.succeed("ca65 resume.s");
  workspace.succeed("brisk65 -t sim6502 -c a.c " + options);
  workspace.succeed("ld65 -t sim6502 -o prog a.o resume.o sim6502.lib");
  CHECK(workspace.run("sim65 prog").status == 7);
}

TEST_CASE("assembly may have a setjmp of its own", "[link]") {
  Workspace workspace({{"jump.s", R"(
        .import __setjmp, _longjmp
        .export _remember := __setjmp, _go_back := _longjmp
)"},
                       {"a.c", R"(
    int remember(char* place);
    void go_back(char* place, int value);
    static char place[5];
    static int visits;
    volatile int in = 300;
    int main(void) {
      const int kept = in;
      visits = 1;
      if (remember(place)) return kept - 300 + visits;
      const int other = in * 3;
      visits = 2;
      go_back(place, 1);
      return other;
    })"}});
  workspace.succeed("ca65 jump.s");
  workspace.succeed("brisk65 -t sim6502 -c a.c");
  workspace.succeed("ld65 -t sim6502 -o prog a.o jump.o sim6502.lib");
  CHECK(workspace.run("sim65 prog").status == 2);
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
