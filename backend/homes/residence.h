/// Lets a value that comes from a private variable, or is bound for one, have that variable as
/// its home. Its load or store then costs nothing, and `x = x + 1` can become `inc x`.
#pragma once

#include "backend/homes/liveness.h"
#include "backend/homes/memory_order.h"

namespace brisk::codegen {

void assignResidences(ByteFunction& function, const Liveness& liveness, const MemoryOrder& memory,
                      const Symbols& symbols);

} // namespace brisk::codegen
