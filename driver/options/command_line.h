/// From arguments to settings.
///
/// cl65 handles each file as it reaches it, so an option governs only the files after it. That
/// holds here too, but for options after the last file, which govern them all unless we stand in
/// for cl65. Options in `BRISK65_OPTIONS` come last, and so override a makefile's.
#pragma once

#include "driver/options/settings.h"

namespace brisk {

inline constexpr const char* optionsVariable = "BRISK65_OPTIONS";

struct Input {
  std::string path;
  Settings settings;
};

struct Invocation {
  Settings settings; ///< With every option applied.
  std::vector<Input> inputs;
  /// What follows `--`: the arguments of the program to run.
  Command programArguments;
  /// What follows `--wrap`, and the options before it.
  std::optional<Command> wrappedCommand;
  Command wrapperOptions;
};

/// Replaces each `@file` with the file's lines.
Command expandResponseFiles(const Command& arguments);

/// `defaults` holds what is known before any option. Throws a `DriverError` at a bad argument.
Invocation parseCommandLine(const Command& arguments, const Command& overrides,
                            const Settings& defaults);

} // namespace brisk
