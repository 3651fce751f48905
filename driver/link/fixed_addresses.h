/// The memory that a program reaches by number, as in `POKE(0xFB, 1)`. The linker cannot see it.
#pragma once

#include "ir/module.h"

namespace brisk {

struct FixedAddresses {
  /// For each address, the bytes that may be reached from it, as far as one index register goes.
  std::map<long, long> extents;
  bool isAnyCalled = false;
};

/// Looks at the instructions and the inline assembly. Optimised IR shows the most.
FixedAddresses findFixedAddresses(const Module& module);

/// Assertions that fail the link, as an overflow does, when one of the addresses lies between the
/// program's code and the end of its BSS.
std::string guardsFor(const FixedAddresses& fixed);

} // namespace brisk
