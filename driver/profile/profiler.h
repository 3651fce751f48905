/// `--profile`: builds the program with debug information, runs it on the core, and reports.
#pragma once

#include "driver/options/command_line.h"
#include "driver/session.h"

namespace brisk {

/// Returns the program's exit status. `program` names the result of the link.
int buildAndProfile(Invocation invocation, const std::string& program, Session& session);

} // namespace brisk
