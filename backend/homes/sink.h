/// A word is often tested by one of its bytes, and the other is then wanted on one side alone.
#pragma once

#include "backend/homes/memory_order.h"

namespace brisk::codegen {

/// Moves each operation and private load past the branches after which only one way needs it.
void sinkPastBranches(ByteFunction& function, const MemoryOrder& memory);

} // namespace brisk::codegen
