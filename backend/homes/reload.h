/// Reads a byte from its array again, where that is cheaper than keeping a copy of it.
#pragma once

#include "backend/homes/memory_order.h"

namespace brisk::codegen {

/// A value that outlives its block needs a home, and a store to fill it. That is wasted when each
/// later use can find the value where it was loaded from or stored to. Comes before scheduling.
void reloadFromMemory(ByteFunction& function, const MemoryOrder& memory, double bytePrice);

} // namespace brisk::codegen
