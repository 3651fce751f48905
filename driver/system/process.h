/// Other programs. No shell is involved, so an argument may hold any character.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace brisk {

/// The program, looked up in `PATH` unless it has a slash, and then its arguments.
using Command = std::vector<std::string>;

inline Command& operator+=(Command& command, const Command& more) {
  command.append_range(more);
  return command;
}

inline Command operator+(Command command, const Command& more) { return command += more; }

/// Files that take the place of the caller's streams, unless empty.
struct Redirection {
  std::string output, errors;
};

/// As in a shell, the status of a program that a signal ended is this plus the signal.
inline constexpr int signalledStatus = 128;

/// Waits for the program, and returns its exit status.
int runProcess(const Command& command, const Redirection& redirection = {});

/// Becomes the program, so that it gets our signals and cannot outlive us.
[[noreturn]] void replaceProcess(const Command& command);

/// Nothing when the variable is unset or empty.
std::optional<std::string> environmentVariable(const char* name);

/// The running program, with every link resolved.
std::string ownExecutable();

} // namespace brisk
