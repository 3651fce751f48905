// The compiler as a command: its stages, files and failures.
#include "driver/cc65/toolchain.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <filesystem>

using namespace brisk;
using Catch::Contains;
using test::Workspace;

namespace {

constexpr const char* returnsSeven = "int main(void) { return 7; }\n";

} // namespace

TEST_CASE("each stage leaves its own file and no other", "[build]") {
  const auto [option, product] = GENERATE(table<std::string, std::string>(
      {{"-S", "sub/a.s"}, {"-c", "sub/a.o"}, {"", "sub/a"}, {"-E -o out", "out"}}));
  Workspace workspace({{"sub/a.c", returnsSeven}, {"tmp/.keep", ""}});
  workspace.succeed("TMPDIR=tmp brisk65 sub/a.c " + option);
  CHECK(workspace.has(product));
  CHECK(workspace.succeed("find . -type f ! -name a.c ! -name .keep") == "./" + product + "\n");
}

TEST_CASE("as cl65, a link leaves the objects that cl65 does", "[build]") {
  const auto objectsLeftBy = [](const std::string& tool) {
    Workspace workspace({{"sub/a.c", returnsSeven}, {"b.s", "nop\n"}});
    workspace.succeed(tool + " -t sim6502 -o prog sub/a.c b.s");
    CHECK(workspace.run("sim65 prog").status == 7);
    return std::pair(workspace.has("sub/a.o"), workspace.has("b.o"));
  };
  CHECK(objectsLeftBy("brisk65-cl65") == objectsLeftBy("cl65"));
}

TEST_CASE("--run passes on the arguments and the exit status", "[build]") {
  Workspace workspace({{"a.c", "int main(int n, char** v) { return n * 10 + v[2][1] - '0'; }"}});
  CHECK(workspace.run("brisk65 --run a.c -- x -5").status == 35);
  CHECK_FALSE(workspace.has("a"));
  CHECK_THAT(workspace.fail("brisk65 --run -t nes a.c"), Contains("sim6502"));
}

TEST_CASE("the target defines macros and translates characters", "[build]") {
  Workspace workspace({{"a.c", "#if 'a' == 0x41\n__CBM__ __C16__ __PLUS4__ N __OPT__\n#endif\n"}});
  CHECK(workspace.succeed("brisk65 -E -t plus4 -DN=2 a.c") == "1 1 1 2 1\n");
  CHECK(workspace.succeed("brisk65 -E -t nes a.c").empty());
}

TEST_CASE("-dM and -dP list the macros after the text", "[build]") {
  Workspace workspace(
      {{"a.c", "#define F(a, ...) a ## x #__VA_ARGS__\n#define GONE\n#undef GONE\nN\n"}});
  CHECK(workspace.succeed("brisk65 -E -dM -DN=2 a.c") ==
        "2\n#define F(a,...) a ## x #__VA_ARGS__\n");
  CHECK_THAT(workspace.succeed("brisk65 -E -dP -DN=2 a.c"), Contains("#define N 2\n") &&
                                                                Contains("#define __C64__ 1\n") &&
                                                                !Contains("#define F"));
  CHECK_THAT(workspace.succeed("brisk65 -E -dMP a.c"),
             Contains("__C64__") && Contains("#define F"));
  CHECK_THAT(workspace.fail("brisk65 -c -dM a.c"), Contains("need '-E'"));
}

TEST_CASE("only a tool's whole name makes it a stand-in", "[build]") {
  Workspace workspace({{"a.c", returnsSeven}});
  workspace.succeed("ln -s brisk65 old65");
  CHECK(workspace.run("./old65 --run a.c").status == 7);
}

TEST_CASE("paths may hold any character", "[build]") {
  Workspace workspace({{"it's $é/a b.c", "#include \"c d.h\"\nint main(void) { return N; }"},
                       {"it's $é/c d.h", "#define N 7\n"}});
  workspace.succeed(R"(brisk65 -t sim6502 -g -c --create-dep a.d "it's $é/a b.c")");
  CHECK(workspace.run(R"(brisk65 --run "it's $é/a b.o")").status == 7);
  CHECK_THAT(workspace.read("a.d"), Catch::StartsWith("it's\\ $$é/a\\ b.o:\tit's\\ $$é/a\\ b.c "));
}

TEST_CASE("dependency files are the ones that cl65 writes", "[build]") {
  Workspace workspace({{"a.c", "#include <errno.h>\n#include \"b.h\"\n"}, {"b.h", ""}});
  const std::string options = " -c --create-dep some.d --create-full-dep all.d -o x.o a.c";
  workspace.succeed("cl65" + options);
  const std::string some = workspace.read("some.d"), all = workspace.read("all.d");
  workspace.succeed("brisk65" + options);
  CHECK(workspace.read("some.d") == some);
  CHECK(workspace.read("all.d") == all);
}

TEST_CASE("a response file gives one argument a line", "[build]") {
  Workspace workspace({{"a.c", "N\n"}, {"list", "-E\r\n  -DN=1 + 2 \n\na.c"}});
  CHECK(workspace.succeed("brisk65 @list") == "1 + 2\n");
}

TEST_CASE("every file's errors are shown, and nothing is written", "[build]") {
  Workspace workspace({{"a.c", "int a = b;\n"}, {"b.c", "\n#error no\n"}});
  CHECK_THAT(workspace.fail("brisk65 -o out a.c b.c"),
             Contains("a.c:1:9: error:") && Contains("b.c:2:2: error: #error no"));
  CHECK_FALSE(workspace.has("out"));
}

TEST_CASE("-Werror stops the build", "[build]") {
  Workspace workspace({{"a.c", std::string("#warning look\n") + returnsSeven}});
  CHECK_THAT(workspace.run("brisk65 -S -o - a.c").errors, Contains("warning: #warning look"));
  CHECK(workspace.run("brisk65 -S -o - -W error,-directive a.c").errors.empty());
  CHECK_THAT(workspace.fail("brisk65 -S -Werror a.c"), Contains("error: #warning look"));
  CHECK_FALSE(workspace.has("a.s"));
  workspace.fail("brisk65 -S -Wno-directive -Werror=directive a.c");
  workspace.succeed("brisk65 -S -Werror -Wno-error=directive a.c");
}

TEST_CASE("trouble with files is explained", "[build]") {
  const auto [command, message] = GENERATE(table<std::string, std::string>({
      {"brisk65", "no input files"},
      {"brisk65 absent.c", "cannot read 'absent.c': No such file"},
      {"brisk65 a.txt", "what kind of file 'a.txt' is"},
      {"brisk65 a.c text.o", "'text.o' is not an object file"},
      {"brisk65 a.c -o a.c", "would overwrite the input 'a.c'"},
      {"brisk65 -c -o x.o a.c a.c", "more than one file would be written to 'x.o'"},
      {"brisk65 -S a.c -o absent/a.s", "cannot write 'absent/a.s'"},
      {"PATH=/absent CC65_HOME= brisk65 a.c", "apt install cc65"},
  }));
  Workspace workspace({{"a.c", returnsSeven}, {"text.o", "text"}});
  CHECK_THAT(workspace.fail(command), Contains(message));
}

TEST_CASE("IR can be written, read back and interpreted", "[build]") {
  Workspace workspace({{"a.c", returnsSeven}});
  workspace.succeed("brisk65 -t sim6502 --emit=ir -o a.ir a.c");
  CHECK(workspace.run("brisk65 --run a.ir").status == 7);
  CHECK(workspace.run("brisk65 --interpret a.ir").status == 7);
}

TEST_CASE("listings, maps and labels name what the source does", "[build]") {
  Workspace workspace({{"a.c", "static volatile char counter;\nint main(void) {\n++counter;\n"
                               "volatile char buffer[4];\nbuffer[counter] = 1;\n}"}});
  workspace.succeed("brisk65 -g a.c -l a.lst -m a.map -Ln a.lbl -Wl --dbgfile,a.dbg");
  CHECK_THAT(workspace.read("a.lst"), Contains("_counter"));
  CHECK_THAT(workspace.read("a.map"), Contains("_main"));
  CHECK_THAT(workspace.read("a.lbl"), Contains("._counter"));
  CHECK_THAT(workspace.read("a.dbg"), Contains("name=\"a.c\"") && Contains("line=3,type=1"));
  for (const std::string name : {"main", "counter", "buffer"})
    CHECK_THAT(workspace.succeed("grep ^csym a.dbg"), Contains("name=\"" + name + "\""));
}

TEST_CASE("the debug file names a scalar local that lives in memory", "[build]") {
  Workspace workspace({{"a.c", "#include <stdlib.h>\nvolatile char port;\n"
                               "int main(void) { char kept = port; rand(); return kept; }"}});
  workspace.succeed("brisk65 -g a.c -Wl --dbgfile,a.dbg");
  CHECK_THAT(workspace.succeed("grep ^csym a.dbg"), Contains("name=\"kept\""));
}

TEST_CASE("each of cc65's headers compiles where cc65 compiles it", "[build]") {
  const std::string target = GENERATE(as<std::string>(), "apple2enh", "atarixl", "c64");
  Workspace workspace;
  std::string sources;
  for (const auto& entry : std::filesystem::directory_iterator(Toolchain().folder("include"))) {
    const std::filesystem::path& header = entry.path();
    if (header.extension() != ".h")
      continue;
    const std::string source = header.stem().string() + ".c";
    workspace.write(source, fmt::format("#include <{}>\n", header.filename().string()));
    if (workspace.run(fmt::format("cc65 -t {} {}", target, source)).status == 0)
      sources += " " + source;
  }
  workspace.succeed("brisk65 -S -Werror -t " + target + sources);
}

TEST_CASE("every target with a library links", "[build]") {
  const std::string target =
      GENERATE(as<std::string>(), "apple2", "apple2enh", "atari", "atari2600", "atari5200",
               "atarixl", "atmos", "c128", "c16", "c64", "cbm510", "cbm610", "creativision", "cx16",
               "gamate", "lynx", "nes", "none", "osic1p", "pce", "pet", "plus4", "sim6502",
               "sim65c02", "supervision", "telestrat", "vic20");
  Workspace workspace({{"a.c", "volatile long n; int main(void) { return n * n / (n + 1); }"}});
  workspace.succeed("brisk65 a.c -t " + target);
  CHECK(workspace.has("a"));
}

TEST_CASE("an error in inline assembly is shown at its line of C", "[build]") {
  Workspace workspace({{"a.c", "int main(void) {\n  asm(\"nop\");\n  asm(\"lda #300\");\n}\n"}});
  const std::string options = GENERATE("", "-c", "-O0", "--no-whole-program");
  CHECK_THAT(workspace.fail("brisk65 -t sim6502 a.c " + options),
             Contains("a.c:3:") && Contains("Range error") && Contains("asm(\"lda #300\");") &&
                 !Contains("a.s"));
}
