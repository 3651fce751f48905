/// Orderings that can be decided before the arithmetic that they test.
#pragma once

#include "analysis/ranges.h"

namespace brisk {

/// Rewrites `x / 8 < 25` as `x < 200` and `a - b > 0` as `a > b`, where nothing wraps round.
/// Returns whether it did. The comparison keeps its value, so the ranges stay true.
bool compareSources(Instruction& test, const Ranges& ranges);

} // namespace brisk
