/// Neighbouring `asm` statements pass registers and flags to each other, so they reach the IR as
/// one run of text. A run is entered only at its top, and may leave for labels outside it.
#pragma once

#include "frontend/syntax/assembly.h"

#include <bitset>
#include <functional>
#include <span>

namespace brisk::c {

/// The bytes that C and assembly can hand each other: `__EAX__` from its low byte, then Y.
enum RegisterByte : std::uint8_t { InA, InX, InSreg, InSregHigh, InY, RegisterByteCount };
using RegisterSet = std::bitset<RegisterByteCount>;

using RunPart = std::variant<const Label*, const AssemblyLine*>;
using Run = std::span<const RunPart>;

/// Cuts before each label that anything outside its own run uses.
std::vector<Run> splitAtEntries(Run whole);

struct RunEffects {
  RegisterSet reads, writes;
  bool mayReturn = false;   ///< It may leave the function by itself.
  bool fallsThrough = true; ///< Control may pass its last line.
  /// The labels elsewhere that it jumps to.
  std::vector<const Label*> exits;
  /// A label elsewhere that it uses other than by jumping there, which cannot be done.
  const Label* unreachableLabel = nullptr;
};

RunEffects effectsOf(Run run);

/// How the text refers to what only the caller knows.
struct RunNames {
  std::function<std::string(const Symbol&)> global;
  std::function<std::uint64_t(const Symbol&)> frameOffset;
  /// A byte that receives the number, from 1, of the exit taken, or 0. Empty when none is wanted.
  std::string exitByte;
};

/// The text in the form that `Function::assembly` takes.
std::string textOf(Run run, const RunEffects& effects, const RunNames& names);

} // namespace brisk::c
