/// Lets instructions work on memory where it lies, rather than on copies.
#pragma once

#include "backend/homes/memory_order.h"

namespace brisk::codegen {

/// In scheduled blocks, makes a load an operand of its only user, a load, step and store one
/// read-modify-write, and a small offset from an index part of the accesses that use it.
void foldOperands(ByteFunction& function, const MemoryOrder& memory);

} // namespace brisk::codegen
