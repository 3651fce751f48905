/// The installed cc65: its tools, headers, libraries and linker configs.
#pragma once

#include "frontend/options.h"

#include <optional>
#include <vector>

namespace brisk {

class Toolchain {
public:
  /// Looks in `CC65_HOME`, and then around the `ld65` in `PATH`.
  Toolchain();

  /// The real tool, never one of our stand-ins. Throws when it is not installed.
  [[nodiscard]] std::string tool(const std::string& name) const;
  /// One of cc65's data folders, such as `include` or `lib`. Throws when there is none.
  [[nodiscard]] std::string folder(const std::string& name) const;
  /// The folder that an environment variable names, if any, and then cc65's own, if there is one.
  [[nodiscard]] std::vector<std::string> searchPath(const char* variable,
                                                    const std::string& name) const;
  /// Whether the file lies in that data folder, and so is cc65's rather than the user's.
  [[nodiscard]] bool holds(const std::string& name, const std::string& path) const;
  /// Told from the library, since version numbers mislead.
  [[nodiscard]] Flavour flavour() const;

private:
  [[nodiscard]] std::optional<std::string> findTool(const std::string& name) const;

  std::vector<std::string> toolFolders_;
  std::optional<std::string> home_;
  mutable std::optional<Flavour> flavour_;
};

/// cc65's git head renamed the C stack pointer.
constexpr std::string_view stackPointerOf(Flavour flavour) {
  return flavour == Flavour::Head ? "c_sp" : "sp";
}

} // namespace brisk
