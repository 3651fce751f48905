/// Control flow in finished code.
#pragma once

#include "backend/machine.h"

namespace brisk::codegen {

/// Bypasses empty blocks, shares equal endings where the bytes saved pay for the jump, and turns
/// a call before a return into a jump.
void tidyFlow(MachineFunction& function, double bytePrice);

/// The reachable blocks, entry first, so that the busiest edges fall through.
std::vector<unsigned> layOut(const MachineFunction& function);

} // namespace brisk::codegen
