/// The routines that generated code calls for multiplying, dividing and shifting. They are
/// written in 6502 assembly, and copied into each program that needs them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace brisk {

/// One assembly file. The back end wraps its text in a scope where `frame` names its scratch
/// bytes: adjacent bytes of zero page, overlaid with other frames like a leaf function's.
struct RuntimeUnit {
  std::string name;
  std::string text;
  unsigned frameSize = 0;
};

/// Where a routine expects one byte of an argument, or leaves one byte of its result.
struct RuntimePlace {
  enum Kind : std::uint8_t { A, X, Y, Frame } kind;
  unsigned offset = 0; ///< Within the frame.
};

/// An entry to a unit. The IR calls it through a declaration with `Trait::Runtime` and its name,
/// which is also its label. It may change A, the flags and the whole frame.
struct RuntimeRoutine {
  std::string name;
  const RuntimeUnit* unit = nullptr;
  std::vector<RuntimePlace> arguments; ///< Every byte of every argument, low bytes first.
  std::vector<RuntimePlace> results;
  bool changesX = true;
  bool changesY = true;
};

/// Null when there is none of that name.
const RuntimeRoutine* findRuntimeRoutine(std::string_view name);

} // namespace brisk
