/// The whole program, but for `main`.
#pragma once

#include "driver/system/process.h"

namespace brisk {

/// The exit status after a fault in the compiler itself, as in <sysexits.h>.
inline constexpr int internalErrorStatus = 70;

/// The first argument is the name that we were run by. Returns the exit status.
int runDriver(const Command& arguments);

} // namespace brisk
