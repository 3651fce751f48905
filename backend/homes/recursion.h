/// Recursive functions keep static homes, and save only what is live across a call that may come
/// back into them.
#pragma once

#include "backend/homes/liveness.h"

namespace brisk::codegen {

/// Saves on the C stack or, where that is hot and RAM allows, in pages indexed by the hardware
/// stack pointer: each level owns the two entries that its return address takes there.
void saveAcrossRecursion(ByteFunction& function, Program& program, const Frame& frame);

} // namespace brisk::codegen
