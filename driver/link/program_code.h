/// The assembly of a whole program. Only the link knows which memory the back end may use, and
/// what must go with its code: start-up routines, and guards for fixed addresses.
#pragma once

#include "driver/compilation.h"
#include "driver/link/program.h"

namespace brisk {

/// `settings` are those of this attempt, which may ask for less than the program's own.
std::string generateProgram(Compilation& compilation, const Program& program,
                            const Settings& settings);

} // namespace brisk
