/// Finds reads of locals that cannot yet have been given a value. It is silent where only some
/// paths lack one, since those are mostly paths that the program never takes.
#pragma once

#include "ir/diagnostics.h"
#include "ir/function.h"

namespace brisk::c {

/// The function has just been compacted, so its ids rise through each block.
void warnOfUninitializedReads(const Function& function, Diagnostics& diagnostics);

} // namespace brisk::c
