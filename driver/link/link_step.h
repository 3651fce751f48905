/// Optimises a program as a whole, and has ld65 link it.
#pragma once

#include "driver/link/program.h"

namespace brisk {

/// A program that overflows its memory is tried again, smaller. A failure leaves no output.
void linkProgram(Program& program, Session& session);

/// The assembly that `linkProgram` would try first.
std::string programAssembly(Program& program, Session& session);

} // namespace brisk
