/// `--wrap`: runs a build in which `cl65`, `cc65` and `ld65` are this program.
#pragma once

#include "driver/session.h"

namespace brisk {

/// The stand-ins get `options` on top of their own arguments. Returns the command's exit status.
int runWrapped(const Command& command, const Command& options, Session& session);

} // namespace brisk
