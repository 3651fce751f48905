/// Questions about the paths through a function that has just been lowered.
#pragma once

#include "ir/function.h"

#include <functional>

namespace brisk::c {

/// Visits the blocks that can be reached from `pending`, going on past those for which `visit` says
/// so.
void explore(std::vector<Block*> pending, const std::function<bool(Block&)>& visit);

void eraseUnreachableBlocks(Function& function);

/// Whether some path from `start` loads from `variable` before it stores there.
bool mayReadBeforeWriting(Block& start, const Value* variable);

/// Whether the local's address is used for anything but loading and storing it whole.
bool isAddressed(const Instruction& local);

} // namespace brisk::c
