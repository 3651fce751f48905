/// The memory that a program reaches by number, as in `POKE(0xFB, 1)`. The linker cannot see it.
#pragma once

#include "backend/page_gaps.h"
#include "ir/module.h"

namespace brisk {

struct FixedAddresses {
  /// For each address, the bytes that may be reached from it, as far as one index register goes.
  std::map<long, long> extents;
  bool isAnyCalled = false;
};

/// Those in initialisers, and those that sums start from, as in `POKE(0x2000 + 40 * row, 1)`.
/// Passes turn both into tables of bytes, so this must see the IR before they do.
FixedAddresses findBaseAddresses(const Module& module);

/// Adds those in the instructions and the inline assembly. Optimised IR shows the most.
void addUsedAddresses(FixedAddresses& fixed, const Module& module);

/// Adds assertions that fail the link, as an overflow does, when one of the addresses lies in the
/// BSS, or between the start of this code and the BSS.
void addGuards(Assembly& assembly, const FixedAddresses& fixed);

} // namespace brisk
