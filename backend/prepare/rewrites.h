/// The last changes to the IR, which leave only what byte splitting understands.
#pragma once

#include "ir/module.h"

namespace brisk::codegen {

/// Spells out each getelementptr scale that is not a power of two, so that arithmetic lowering
/// chooses how to multiply by it.
bool exposeScales(Function& function);

/// Turns selects into branches. Neighbours on one condition share theirs.
void expandSelects(Function& function);

/// A call that returns twice skips the code before it, and may do so in a new frame. The optimiser
/// has left the variables that outlive it in memory, and this sees that no other value is shared
/// with that code.
void prepareForResumption(Function& function);

} // namespace brisk::codegen
