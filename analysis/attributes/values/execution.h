/// Runs each function on ranges and sets of constants instead of values.
///
/// A block is taken to be dead until a branch is seen to lead there, and a function until reached
/// code calls it. So a constant can keep a block dead that keeps it constant.
#pragma once

#include "analysis/attributes/values/contents.h"

namespace brisk::facts {

void solveValues(Solver& solver);

/// The positions that an argument, a load or a call takes its value from. None when it may be
/// anything.
std::vector<Position> sourcesOf(const Solver& solver, const Value& value);

/// Once solved. These are for arguments, loads and calls.
Range settledRange(const Solver& solver, const Value& value);
Constants settledConstants(const Solver& solver, const Value& value);

} // namespace brisk::facts
