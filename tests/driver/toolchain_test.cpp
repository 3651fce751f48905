#include "driver/cc65/link_command.h"
#include "driver/cc65/object_file.h"
#include "driver/cc65/platforms.h"
#include "driver/cc65/processors.h"
#include "driver/error.h"
#include "driver/words.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>

#include <random>

using namespace brisk;
using Catch::Contains;

namespace {

constexpr const char* assembly = R"(
        .fopt comment, "hello"
        .import far, unused
        .export near, sum := far + 2 * 3, constant = 7
        .constructor near
near:   lda $30
        sta $31
        sta ($40),y
        lda #$50
        jmp far
        .segment "BANK"
        .res 5
)";

} // namespace

TEST_CASE("an object's tables are read", "[toolchain]") {
  test::Workspace workspace({{"a.s", assembly}});
  workspace.succeed("ca65 -g a.s");
  workspace.succeed("ar65 a a.lib a.o");
  const std::string alone = workspace.read("a.o"), library = workspace.read("a.lib");
  const ObjectFile object =
      GENERATE(false, true) ? readLibrary("a.lib", library).at(0) : ObjectFile("a.o", alone);

  CHECK(object.imports() == Command{"far"});
  CHECK_THAT(object.exports(), Catch::UnorderedEquals(Command{"near", "sum", "constant"}));
  CHECK(object.comments() == std::vector<std::string_view>{"hello"});
  CHECK(object.sourceSize() == std::string_view(assembly).size());
  const std::vector<ObjectSegment> segments = object.segments();
  CHECK(segments.front().fixedAccesses == parseZeroPageSet("$30,$31,$40,$41"));
  CHECK(segments.front().fixedStores == parseZeroPageSet("$31"));
  CHECK(segments.back().name == "BANK");
  CHECK(segments.back().size == 5);
}

namespace {

ObjectSegment assembled(const std::string& code) {
  test::Workspace workspace({{"a.s", code}});
  workspace.succeed("ca65 a.s");
  return ObjectFile("a.o", workspace.read("a.o")).segments().front();
}

} // namespace

TEST_CASE("a store to the stack's page is told from one to the return address", "[toolchain]") {
  const auto changesReturnAddress = [](const std::string& code) {
    return assembled(code).usesReturnAddress;
  };
  CHECK(changesReturnAddress("tsx\nlda #0\nsta $0101,x\n"));
  CHECK_FALSE(changesReturnAddress("tax\nlda #0\nsta $0101,x\n"));
  CHECK_FALSE(changesReturnAddress("tsx\nlda $0101,x\n"));
}

TEST_CASE("a switch of stacks is told from start-up code", "[toolchain]") {
  const auto setsStackPointer = [](const std::string& code) {
    return assembled(code).setsStackPointer;
  };
  CHECK(setsStackPointer("ldx $1234\ntxs\n"));
  CHECK_FALSE(setsStackPointer("ldx #$FF\ntxs\n"));
  CHECK_FALSE(setsStackPointer("ldx #0\ndex\ntxs\n"));
}

TEST_CASE("a damaged object is an error, and no worse", "[toolchain]") {
  test::Workspace workspace({{"a.s", assembly}});
  workspace.succeed("ca65 a.s");
  const std::string sound = workspace.read("a.o");
  std::mt19937 random(1);
  unsigned refusals = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = sound;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    try {
      const ObjectFile object("a.o", bytes);
      std::ignore = std::tuple(object.imports(), object.exports(), object.segments());
    } catch (const DriverError&) {
      ++refusals;
    }
  }
  CHECK(refusals > 0);
  CHECK_THROWS_WITH(ObjectFile("a.o", sound.substr(0, 40)), Contains("cut short"));
}

TEST_CASE("a linker config is read as far as it can be known", "[toolchain]") {
  const LinkerConfig config = parseLinkerConfig(R"(
    SYMBOLS { __A__: type = weak, value = $10; __B__: type weak value 2; _nmi: type = import; }
    Memory {
      ZP:   file = "#;", start = __A__ size = ($100 - __A__) / __B__; # size = 1;
      MAIN: file = %O, start = %S + 1, size = 1 << 4;
    }
    SEGMENTS { DATA: load = MAIN, run = ZP, type = rw, offset = 3; CODE: load = MAIN, type = ro; }
  )",
                                                {{"__A__", 0x20}});
  CHECK(config.areas.at("ZP").start == 0x20);
  CHECK(config.areas.at("ZP").size == 0x70);
  CHECK_FALSE(config.areas.at("MAIN").start);
  CHECK_FALSE(config.areas.at("MAIN").size);
  CHECK(config.findSegment("DATA")->area == "ZP");
  CHECK(config.findSegment("DATA")->pinnedAddress == 0x23);
  CHECK_FALSE(config.findSegment("CODE")->isWritable);
  CHECK(config.names.contains("_nmi"));
}

TEST_CASE("ld65's command line is taken apart and put together", "[toolchain]") {
  const Toolchain toolchain;
  const LinkCommand command = parseLinkCommand(
      splitArguments("-tnes a.o -o out -( b.lib --lib c.lib -) -u _x:abs -D N=$10 -Ln l nes.lib"),
      toolchain);
  CHECK(command.output == "out");
  CHECK(command.config == toolchain.folder("cfg") + "/nes.cfg");
  CHECK(command.forcedImports == Command{"_x"});
  CHECK(command.definitions.at("N") == 16);
  CHECK(command.listsSymbols);
  CHECK(command.arguments() ==
        splitArguments("-t nes -o out -u _x:abs -D N=$10 -Ln l a.o --start-group b.lib c.lib "
                       "--end-group") +
            Command{toolchain.folder("lib") + "/nes.lib"});
}

TEST_CASE("a processor has the instructions of those that it extends", "[toolchain]") {
  for (const Platform& platform : platforms())
    CHECK(findProcessor(platform.cpu).runs("6502"));
  CHECK(findProcessor("huc6280").runs("65SC02"));
  CHECK_FALSE(findProcessor("4510").runs("65SC02"));
  CHECK_THAT(findProcessor("65c02").macros(), Contains("#define __CPU__ 50\n") &&
                                                  Contains("#define __CPU_65C02__ 1\n") &&
                                                  Contains("#define __CPU_ISET_65SC02__ 16\n"));
  CHECK_THROWS_WITH(findProcessor("z80"), Contains("'z80' is not one of: 6502, "));
}

TEST_CASE("characters are translated as the assembler does", "[toolchain]") {
  const std::string target = GENERATE(as<std::string>(), "c64", "atari", "osic1p", "apple2");
  std::string source = ".feature string_escapes\n.byte \"";
  for (unsigned code = 1; code < 256; ++code)
    source += fmt::format("\\x{:02x}", code);
  test::Workspace workspace({{"a.s", source + "\"\n"},
                             {"a.cfg", "MEMORY { M: start = 0, size = 256; }\n"
                                       "SEGMENTS { CODE: load = M; }\n"}});
  workspace.succeed("ca65 a.s -t " + target);
  workspace.succeed("ld65 -C a.cfg a.o");
  const CharacterMap map = characterMapOf(findPlatform(target).characters);
  CHECK(workspace.read("a.out") == std::string(map.begin() + 1, map.end()));
}
