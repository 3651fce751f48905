/// Our part of the C library: math.h, a printf for floats and long longs, and one for known
/// formats. It is written in C, in the folder `library`, and becomes part of each module that needs
/// it.
#pragma once

#include "driver/unit.h"

#include <set>

namespace brisk {

/// Gives the module private copies of what it needs. Symbols in `foreign` are defined elsewhere in
/// the link, and stay so.
void addSupportLibrary(Module& module, const std::set<std::string>& foreign,
                       const Settings& settings, Session& session);

} // namespace brisk
