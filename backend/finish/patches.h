/// Where code is in RAM, a value can live in the operand of an instruction that reads it: `lda
/// home` becomes `lda #0`, and `lda (home),y` becomes `lda $0000,y`. Reads then take a cycle less
/// and writes a cycle more, and each further reader that is patched costs each write another store.
#pragma once

#include "backend/homes/liveness.h"

namespace brisk::codegen {

/// Code that an interrupt may enter again keeps its values where a guard can save them.
bool mayPatch(const Program& program, const Function& function);

/// Says for each access through a pointer what patching it would cost, once values have homes.
void pricePatches(const Program& program, ByteFunction& function, const Liveness& liveness);

/// Patches wherever that pays, and drops the frame's slots that this leaves unused.
void patchOperands(Program& program, MachineFunction& function, Frame& frame);

} // namespace brisk::codegen
