/// The first round of solving: pointers, callees, sharing and contexts, which all depend on each
/// other.
#pragma once

#include "analysis/attributes/framework/solver.h"

namespace brisk::facts {

void seedPointerFlow(Solver& solver);

} // namespace brisk::facts
