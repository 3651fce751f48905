/// Which iterations of two accesses in a loop may touch the same byte.
#pragma once

#include "analysis/scev/evolution.h"

namespace brisk::scev {

/// Bounds on `j - i`, over all iterations i of `first` and j of `second` that touch a byte in
/// common: empty when there are none, and absent when nothing is known. Both are loads or stores.
std::optional<Interval> dependenceDistances(Evolution& evolution, const Loop& loop,
                                            const Instruction& first, const Instruction& second);

} // namespace brisk::scev
