#include "driver/options/command_line.h"
#include "driver/options/option_table.h"
#include "driver/words.h"
#include "tests/support/workspace.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

using namespace brisk;
using Catch::Contains;

namespace {

Invocation parse(std::string_view arguments, Role role = Role::Brisk65,
                 std::string_view overrides = "") {
  return parseCommandLine(splitArguments(arguments), splitArguments(overrides), {.role = role});
}

} // namespace

TEST_CASE("a value may be attached or apart", "[command line]") {
  const std::string arguments =
      GENERATE(as<std::string>(), "-t nes -I inc -D A=2", "-tnes -Iinc -DA=2",
               "--target=nes --include-dir inc -Wc -D,A=2");
  const Settings settings = parse(arguments).settings;
  CHECK(settings.code.platform->name == "nes");
  CHECK(settings.preprocessor.includePaths == Command{"inc"});
  CHECK(settings.preprocessor.prelude == "#define A 2\n");
}

TEST_CASE("options that begin alike are told apart", "[command line]") {
  const Settings settings = parse("-Cl -Clinked.cfg -Ln labels -Llib -Wl -D,A=1 -Werror").settings;
  CHECK(settings.language.staticLocals);
  CHECK(settings.linkerConfig == "linked.cfg");
  CHECK(settings.linkerArguments == Command{"-Ln", "labels", "--lib-path", "lib", "-D", "A=1"});
  CHECK(settings.diagnostics.warningsAreErrors);
}

TEST_CASE("cc65's spellings of -O leave the level alone", "[command line]") {
  CHECK_FALSE(parse("-O -Oirs -Os").settings.code.level);
  CHECK(parse("-O3 -Oirs").settings.code.level == Level::O3);
  CHECK(parse("-O3", Role::Cl65, "-Oz").settings.code.level == Level::Oz);
}

TEST_CASE("warnings are switched in cc65's way or gcc's", "[command line]") {
  const Settings settings =
      parse("-Wall -W -format,-multichar,+multichar,no-effect -Wno-empty-body "
            "-Wno-directive -Wdirective")
          .settings;
  CHECK(settings.diagnostics.disabledWarnings ==
        std::set<std::string, std::less<>>{"format", "empty-body"});
}

TEST_CASE("every warning of the installed cc65 can be switched", "[command line]") {
  for (const std::string& name : split(test::Workspace().succeed("cc65 --list-warnings"), "\n"))
    CHECK_NOTHROW(parse(fmt::format("-W {0} -W -{0}", name)));
}

TEST_CASE("an option governs the files after it", "[command line]") {
  const auto preludes = [](Role role) {
    std::string text;
    for (const Input& input : parse("-DA a.c -DB b.c -DC", role).inputs)
      for (const std::string& word : split(input.settings.preprocessor.prelude, "#define 1\n"))
        text += word;
    return text;
  };
  CHECK(preludes(Role::Cl65) == "AAB");
  CHECK(preludes(Role::Brisk65) == "ACABC");
}

TEST_CASE("the default target follows the tool", "[command line]") {
  CHECK(parse("a.c").settings.code.platform->name == "c64");
  CHECK(parse("a.c", Role::Cc65).settings.code.platform->name == "none");
  CHECK(parse("a.c --run").inputs.front().settings.code.platform->name == "sim6502");
}

TEST_CASE("a bad argument is named", "[command line]") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"--stast", "no option '--stast'; did you mean '--stats'?"},
      {"-x", "no option '-x'"},
      {"-cS", "no option '-cS'"},
      {"-o", "'-o' needs a value"},
      {"--run=yes", "'--run' takes no value"},
      {"-t c46", "no target 'c46'"},
      {"-Wno-unused-vra", "no warning 'unused-vra'; did you mean 'unused-var'?"},
      {"-Werror=shadow", "no warning 'shadow'; --list-warnings lists them"},
      {"-O9", "'9' is not one of: 0, 2, 3, z"},
      {"--skip=nothing", "'nothing' is not one of"},
      {"--zero-page=5-256", "'5-256' is not a range in zero page"},
      {"--codesize big", "'big' is not a number"},
  }));
  CHECK_THROWS_WITH(parse(arguments), Contains(message));
}

TEST_CASE("every option of the installed cl65 and cc65 is known", "[command line]") {
  std::set<std::string> known;
  for (const Option& option : optionTable())
    for (const std::string& name : split(option.names, " "))
      CHECK(known.insert(name).second);

  const std::string help = test::Workspace().succeed(GENERATE("cl65 --help", "cc65 --help"));
  for (const std::string& line : split(help, "\n")) {
    const std::string name = split(line, " \t").front();
    CAPTURE(name);
    // The values of -D and -O are attached.
    CHECK((!name.starts_with('-') || known.contains(name) || name.find_first_of("DO") == 1));
  }
}
