/// Control flow in finished code.
#pragma once

#include "backend/program.h"

namespace brisk::codegen {

/// Bypasses empty blocks, shares equal endings where the bytes saved pay for the jump, and turns
/// a call before a return into a jump.
void tidyFlow(MachineFunction& function, const Symbols& symbols, double bytePrice);

/// Makes true branches of the hot skips that are nearly always taken, or that lead to a jump, so
/// that layout can move what they skip out of the way.
void exposeSkips(MachineFunction& function, const Program& program);

} // namespace brisk::codegen
