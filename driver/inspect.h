/// `--emit=ir`, `--print` and `--interpret`: what can be done with optimised IR short of making
/// code.
#pragma once

#include "driver/session.h"

namespace brisk {

/// Optimises the module first. Returns the interpreted program's exit status, and otherwise 0.
int inspect(std::unique_ptr<Module> module, const Settings& settings,
            const Command& programArguments, Session& session);

} // namespace brisk
