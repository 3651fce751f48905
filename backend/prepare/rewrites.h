/// The last changes to the IR, which leave only what byte splitting understands.
#pragma once

#include "ir/module.h"

namespace brisk::codegen {

/// Spells out each getelementptr scale that is not a power of two, so that arithmetic lowering
/// chooses how to multiply by it.
bool exposeScales(Function& function);

/// Turns selects into branches. Neighbours on one condition share theirs.
void expandSelects(Function& function);

/// Keeps in memory of its own each value that outlives a call of `setjmp`: by the time of the
/// `longjmp`, its home may be serving another.
void protectFromLongjmp(Function& function);

} // namespace brisk::codegen
