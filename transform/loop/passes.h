/// The loop passes. docs/loops.md shows what each does to a program.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Records in the context how often each function is called, which the passes below weigh.
Changed countCalls(Module& module, PassContext& context);

/// Leaves no MemCopy or MemSet, which the back end does not handle.
Changed lowerBlockOperations(Module& module, PassContext& context);

} // namespace brisk
