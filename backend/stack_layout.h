/// The frame that a function of the stacked region has on the C stack. From the top down it holds:
/// saved scratch bytes, a lifted return address, spilled values, locals that are in memory, pushed
/// arguments, and the arguments that the caller pushed.
///
/// What it needs is known only once memory is placed, so the module is compiled until all fits.
#pragma once

#include <set>
#include <string>

namespace brisk::codegen {

struct StackLayout {
  unsigned saved = 0; ///< How many of cc65's scratch bytes a way into the region saves.
  /// Whether those go on the hardware stack, which takes more code but far fewer cycles.
  bool pushesSaved = false;
  unsigned spills = 0;
  std::set<unsigned> pushedArguments; ///< Bytes, of those that the caller does not push.

  bool operator==(const StackLayout&) const = default;
  [[nodiscard]] unsigned savedInFrame() const { return pushesSaved ? 0 : saved; }
  /// Grows to hold `other` too.
  void cover(const StackLayout& other);
};

/// The routines that lower the C stack by Y bytes and save scratch bytes at its top, and that undo
/// this. They keep A and X.
std::string saveLabel(unsigned count);
std::string restoreLabel(unsigned count);

} // namespace brisk::codegen
