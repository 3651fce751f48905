/// Our part of the C library: all that takes floats and long longs, a printf for known formats, and
/// quicker versions of some of cc65's functions. It is written in C, in this folder, and becomes
/// part of each module that needs it.
#pragma once

#include "driver/link/resolution.h"

namespace brisk {

/// Gives the module private copies of what it needs, and marks what the user may have overridden.
/// `foreign` is the rest of the link: none, for a file that is compiled apart.
void addSupportLibrary(Module& module, const ForeignCode& foreign, const Settings& settings,
                       Session& session);

} // namespace brisk
