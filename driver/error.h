/// How the driver gives up. `runDriver` catches both, and exits with status 1.
#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace brisk {

/// A problem that has no place in the source, such as a bad option or a missing tool.
struct DriverError : std::runtime_error {
  template <class... Args>
  explicit DriverError(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// The user has already been told why, by a diagnostic or by another tool.
struct AlreadyReported : std::exception {};

} // namespace brisk
