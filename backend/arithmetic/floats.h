/// Turns float operations into calls of runtime routines on their bit patterns.
#pragma once

#include "backend/arithmetic/library.h"

namespace brisk {

bool isFloatOperation(const Instruction& instruction);

/// Lowers them all at once, because the routines that a program needs share one unit.
void lowerFloats(std::span<Instruction* const> operations, bool multipliesByTables,
                 Library& library);

} // namespace brisk
