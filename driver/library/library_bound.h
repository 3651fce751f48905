/// Recognises the files whose speed is the library's, so that bytes spent on theirs are wasted.
#pragma once

#include "driver/cc65/toolchain.h"
#include "ir/module.h"

namespace brisk {

/// Whether each function calls cc65's library, and each loop calls that or one of the functions in
/// every round.
bool isBoundByLibrary(const Module& module, const Toolchain& toolchain);

} // namespace brisk
