#include "tests/support/workspace.h"

#include "driver/words.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <filesystem>

namespace brisk::test {

namespace fs = std::filesystem;

Workspace::Workspace(const Files& files) {
  for (const auto& [name, text] : files)
    write(name, text);
}

std::string Workspace::path(const std::string& name) const {
  return fs::path(folder_.path()) / name;
}

void Workspace::write(const std::string& name, std::string_view text) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  writeOutput(path(name), text);
}

std::string Workspace::read(const std::string& name) const { return readInput(path(name)); }

bool Workspace::has(const std::string& name) const { return fs::exists(path(name)); }

Outcome Workspace::run(std::string_view command) {
  Command words{"env", "-C", folder_.path()};
  for (const std::string& word : splitArguments(command))
    words.push_back(word.starts_with("brisk65") ? BRISK65_FOLDER "/" + word : word);
  const Redirection logs{logs_.newPath("output"), logs_.newPath("errors")};
  const int status = runProcess(words, logs);
  return {status, readInput(logs.output), readInput(logs.errors)};
}

std::string Workspace::succeed(std::string_view command) {
  const Outcome outcome = run(command);
  CAPTURE(command, outcome.output, outcome.errors);
  REQUIRE(outcome.status == 0);
  return outcome.output;
}

std::string Workspace::fail(std::string_view command) {
  const Outcome outcome = run(command);
  CAPTURE(command, outcome.errors);
  REQUIRE(outcome.status == 1);
  return outcome.errors;
}

std::string Workspace::link(std::string_view assembly) {
  write("program.s", assembly);
  succeed("ca65 program.s");
  succeed("ld65 -t sim6502 -u __STARTUP__ -o program program.o sim6502.lib");
  return read("program");
}

std::string simulatorConfig(std::string_view segments, unsigned room) {
  return fmt::format(R"(
    SYMBOLS {{ __EXEHDR__: type = import; __STACKSIZE__: type = weak, value = $800; }}
    MEMORY {{
      ZP:     file = "", start = 0, size = $100;
      HEADER: file = %O, start = 0, size = 12;
      MAIN:   file = %O, start = $200, size = {}, define = yes;
    }}
    SEGMENTS {{
      ZEROPAGE: load = ZP, type = zp;  EXEHDR: load = HEADER;  STARTUP: load = MAIN;
      ONCE: load = MAIN, optional = yes;  CODE: load = MAIN;  RODATA: load = MAIN;
      DATA: load = MAIN, type = rw;
      {}
      BSS: load = MAIN, type = bss, define = yes;
    }}
    FEATURES {{
      CONDES: type = constructor, label = __CONSTRUCTOR_TABLE__, count = __CONSTRUCTOR_COUNT__,
              segment = ONCE;
      CONDES: type = destructor, label = __DESTRUCTOR_TABLE__, count = __DESTRUCTOR_COUNT__,
              segment = RODATA;
    }})",
                     room, segments);
}

} // namespace brisk::test
