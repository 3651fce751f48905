/// Rewrites the arithmetic that the 6502 lacks, each time in the way that costs least there.
#pragma once

#include "analysis/call_counts.h"
#include "transform/pass.h"

namespace brisk {

/// Leaves no multiply, divide, remainder, shift by a variable count or float operation: they
/// become shifts by constants, adds, table look-ups, loops and calls of runtime routines.
Changed lowerArithmetic(Module& module, PassContext& context,
                        double handlerCalls = usualHandlerCalls);

} // namespace brisk
