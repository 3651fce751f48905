/// Assembly that saves or rewrites its return address lets a function go on from where an earlier
/// call stopped, as Contiki's protothreads and `setjmp` do. No edge in the IR shows that jump.
#pragma once

#include "driver/cc65/toolchain.h"
#include "ir/module.h"

#include <set>
#include <string>

namespace brisk {

/// Makes each caller of one of these routines keep nothing outside memory, and stay one piece of
/// code.
void protectCallersOf(Module& module, const std::set<std::string>& symbols);

/// A file that is compiled apart cannot see the assembly. So this protects each function that uses
/// the project's routines in the way that such routines must be used or, with `suspectsAll`, in
/// any.
void protectLikelyResumables(Module& module, const Toolchain& toolchain, bool suspectsAll);

} // namespace brisk
