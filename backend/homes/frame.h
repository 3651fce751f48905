/// Sums up a compiled function's needs for memory placement.
#pragma once

#include "backend/homes/liveness.h"

namespace brisk::codegen {

/// Adds a slot for each home that the code or its callers touch, and says where the calls are.
void describeFrame(Frame& frame, const ByteFunction& function, const Liveness& liveness,
                   const CompiledFunction& compiled, const Symbols& symbols);

} // namespace brisk::codegen
