/// Which computations can affect what the program is seen to do. Everything is taken to be dead
/// until a shared access, a branch or foreign code is found to depend on it, so values that only
/// feed each other stay dead: through arguments, results and memory alike.
#pragma once

#include "analysis/attributes/framework/solver.h"

namespace brisk::facts {

void solveLiveness(Solver& solver);

/// Once solved: whether the instruction must run, and whether an argument or result is needed.
bool mustRun(const Solver& solver, const Instruction& instruction);
bool isNeeded(const Solver& solver, const Value& value);

} // namespace brisk::facts
