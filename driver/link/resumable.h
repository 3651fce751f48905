/// Assembly that rewrites its return address, as Contiki's protothreads do, lets a function resume
/// where an earlier call of it stopped. No edge in the IR shows that jump.
#pragma once

#include "ir/module.h"

#include <set>
#include <string>

namespace brisk {

/// Makes each caller of such a routine keep nothing outside memory, and stay one piece of code.
/// `symbols` are the routines that the link has found. Contiki's are also known by name, for a
/// file that is compiled before any link.
void protectResumableFunctions(Module& module, const std::set<std::string>& symbols);

} // namespace brisk
