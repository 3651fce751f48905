/// Runs cc65's tools for the tests that need real machine code.
#pragma once

#include <filesystem>
#include <string>

namespace brisk::testing {

/// A temporary folder that commands run in.
class Workshop {
public:
  Workshop();
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;
  ~Workshop();

  void write(const std::string& name, std::string_view content) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Gives the shell command's exit status.
  [[nodiscard]] int run(const std::string& command) const;
  /// Gives the sim6502 image of an assembly file that defines `_main`, and keeps it as `program`.
  [[nodiscard]] std::string link(std::string_view assembly) const;

private:
  std::filesystem::path folder_;
};

} // namespace brisk::testing
