/// Warnings about subscripts that are surely outside their arrays. They matter more than under
/// cc65, since the optimiser takes a pointer to stay inside its object.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// Of a place that is read or written.
void checkBounds(Checker& c, const Expr& place);
/// Of a `for` loop, and its first clause.
void checkOverrun(Checker& c, const Stmt& start, const Loop& loop);

} // namespace brisk::c
