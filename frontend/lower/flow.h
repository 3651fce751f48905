/// Questions about the paths through a function that has just been lowered.
#pragma once

#include "ir/diagnostics.h"
#include "ir/function.h"

namespace brisk::c {

void eraseUnreachableBlocks(Function& function);

/// Whether some path from `start` loads from `variable` before it stores there.
bool mayReadBeforeWriting(Block& start, const Value* variable);

/// Whether the local's address is used for anything but loading and storing it whole.
bool isAddressed(const Instruction& local);

/// Warns of each local that is read where it cannot yet have been given a value.
void warnOfUninitializedReads(const Function& function, Diagnostics& diagnostics);

} // namespace brisk::c
