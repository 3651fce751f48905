/// Takes each input as far as the command line asks, as cl65 does.
#pragma once

#include "driver/link/program.h"

namespace brisk {

/// Returns the exit status of an interpreted program, and otherwise 0. `program` names the result
/// of the link.
int build(const Invocation& invocation, const std::string& program, Session& session);

/// Links the program, or shows or interprets it if its settings ask for that instead.
int finishProgram(Program& program, const Command& programArguments, Session& session);

/// The name that cl65 gives a program when there is no `-o`.
std::string defaultProgramName(const Invocation& invocation);

} // namespace brisk
