/// Assembly that saves or rewrites its return address lets a function go on from where an earlier
/// call stopped, as Contiki's protothreads and `setjmp` do. No edge in the IR shows that jump, so
/// the calls that it may land on are marked.
#pragma once

#include "driver/cc65/toolchain.h"
#include "ir/module.h"

#include <functional>

namespace brisk {

/// Whether the declaration may stand for the project's assembly. A file that is compiled apart
/// knows no more than this of what it calls.
bool mayBeProjectsRoutine(const Function& declaration, const Toolchain& toolchain);

/// Marks each call of a suspect routine that may return again, from another call of the function.
/// `seesAllPointers` says that no pointer leads to a suspect unless the module takes its address.
void markResumableCalls(Module& module, const std::function<bool(const Function&)>& isSuspect,
                        bool seesAllPointers);

/// Takes the mark from the calls that cc65's optimiser makes into jumps, since the routine then
/// sees no return address in the function.
void unmarkTailCalls(Module& module);

} // namespace brisk
