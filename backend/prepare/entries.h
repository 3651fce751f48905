/// The ways into the program's functions from outside, and the regions that keep those which may
/// come at any moment apart from the main program.
#pragma once

#include "analysis/cache.h"
#include "ir/module.h"

namespace brisk::codegen {

/// Frames overlay each other only within a region.
enum class Region : std::uint8_t {
  Main,
  /// What foreign code may start at any moment. Each way in has a guard, which saves the whole
  /// region when it finds it in use.
  Reentrant,
  /// The same, for a function whose inline assembly would notice a guard. Its frame overlays
  /// nothing, and it calls the others through their guards.
  Bare,
  /// Takes the place of `Reentrant` where calls may be abandoned or suspended. Whatever outlives a
  /// call of foreign code is on the C stack, the rest is in the scratch bytes, and each way in
  /// saves those that it uses. So the main program can share these functions.
  Stacked,
};
inline constexpr std::size_t regionCount = 4;

using Regions = SideTable<Global, Region>;

struct Entries {
  Regions regions{Region::Main};
  /// For a way in that only converts cc65's convention, the function that does its work.
  SideTable<Global, const Function*> bodies{nullptr};
  SideTable<Global, char> isGuarded{0}; ///< Whether foreign code may take it at any moment.
};

/// The defined function that a call reaches by its name, or null.
Function* definedCallee(const Instruction& call);
bool isMain(const Function& function);
bool isCalledByName(const Function& function);
bool isAddressed(const Function& function);
/// Whether it may be started in a way that needs cc65's convention.
bool isEntry(const Function& function, const Regions& regions);

/// Gives a function that needs cc65's convention a second body for its direct callers, and chooses
/// each function's region. What may run in an interrupt goes into `interruptible`; if that is
/// `Reentrant`, the main program gets its own copy of the functions that both run. The rest goes
/// into `ordinary`.
Entries separateEntries(Module& module, AnalysisCache& analyses, Region interruptible,
                        Region ordinary);

} // namespace brisk::codegen
