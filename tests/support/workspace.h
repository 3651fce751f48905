/// A temporary folder in which tests run the compiler, and cc65's tools, as a user would.
#pragma once

#include "driver/system/files.h"
#include "driver/system/process.h"

namespace brisk::test {

struct Outcome {
  int status;
  std::string output, errors;
};

class Workspace {
public:
  using Files = std::vector<std::pair<std::string, std::string>>;

  explicit Workspace(const Files& files = {});

  [[nodiscard]] std::string path(const std::string& name) const;
  void write(const std::string& name, std::string_view text) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const;

  /// The command is split at spaces outside double quotes. It may start with `NAME=value` words,
  /// and `brisk65` and its stand-ins in it are the ones just built.
  Outcome run(std::string_view command);
  /// Fails the test unless the command succeeds. Returns its standard output.
  std::string succeed(std::string_view command);
  /// Fails the test unless the command exits with status 1. Returns its messages.
  std::string fail(std::string_view command);
  /// The sim6502 image of assembly that defines `_main`. It is also kept as `program`.
  std::string link(std::string_view assembly);

private:
  ScratchFolder folder_, logs_;
};

/// A config for sim6502, with `segments` before BSS, and `room` bytes for the program.
std::string simulatorConfig(std::string_view segments, unsigned room = 0xF000);

} // namespace brisk::test
