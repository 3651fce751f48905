/// Our part of the C library: math.h, a printf for floats and long longs, one for known formats,
/// and quicker versions of some of cc65's functions. It is written in C, in the folder `library`,
/// and becomes part of each module that needs it.
#pragma once

#include "driver/link/resolution.h"

namespace brisk {

/// Gives the module private copies of what it needs. `foreign` is the rest of the link, if that is
/// known. What the user defines there stays so.
void addSupportLibrary(Module& module, const std::vector<const Contribution*>& foreign,
                       const Settings& settings, Session& session);

} // namespace brisk
