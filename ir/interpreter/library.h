/// The C library of interpreted programs. Where ISO C leaves a choice, it follows cc65's.
#pragma once

#include "ir/interpreter/machine.h"

namespace brisk::interpreter {

struct LibraryEntry {
  std::string_view name;
  Routine routine;
};

/// Null if the library has no such function.
Routine routineNamed(std::string_view name);

/// Shortens the one-line routines in the tables.
using C = const Call&;

std::span<const LibraryEntry> stringRoutines();
std::span<const LibraryEntry> streamRoutines();

/// Gives values to the module's `stdin`, `stdout` and `stderr`.
void openStandardStreams(const Module& module, Memory& memory);

/// What `vsprintf` would write, given a `va_list`.
std::string formatted(Memory& memory, const std::string& format, Pointer extras);

} // namespace brisk::interpreter
