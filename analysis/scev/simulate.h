/// Counts iterations by running them, for loops whose test depends on constants alone but follows
/// no recurrence: shifts, repeated division, and scans of constant arrays and strings.
#pragma once

#include "analysis/loops.h"

namespace brisk::scev {

/// The iteration, from zero, in which `exit` first leaves the loop, if that comes soon. The exit
/// is a branch or switch that runs in every iteration.
std::optional<unsigned> simulateUntilExit(const Loop& loop, const Instruction& exit);

} // namespace brisk::scev
