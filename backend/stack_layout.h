/// The frame that a function of the stacked region has on the C stack. From the top down it holds:
/// saved scratch bytes, a lifted return address, spilled values, locals whose address is taken,
/// pushed arguments, saved static memory, and the arguments that the caller pushed.
///
/// What it needs is known only once memory is placed, so the module is compiled until all fits.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace brisk::codegen {

/// Memory that a way into the region saves a first part of. Area 0 is cc65's scratch bytes, and
/// each further one is so much of the region's frames.
inline constexpr unsigned savedAreaSize = 255;

struct StackLayout {
  std::vector<unsigned> saved{0}; ///< The count of bytes in each area.
  unsigned spills = 0;
  std::set<unsigned> pushedArguments; ///< Bytes, of those that the caller does not push.

  bool operator==(const StackLayout&) const = default;
  /// Grows to hold `other` too.
  void cover(const StackLayout& other);
};

/// The routines that lower the C stack by Y bytes and save the area at its top, and that undo this.
/// They keep A and X.
std::string saveLabel(unsigned area, unsigned count);
std::string restoreLabel(unsigned area, unsigned count);

} // namespace brisk::codegen
