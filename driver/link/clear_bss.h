/// A quicker stand-in for cc65's `zerobss`, which takes 11 cycles for each byte. Knowing roughly
/// how many pages there are lets one index clear them all at once, in about 5.
#pragma once

#include "driver/link/program.h"

namespace brisk {

/// Assembly to go with the module's. Empty where there is little to clear, or where the project
/// does not use cc65's own routine.
std::string clearingCode(const Program& program, const Module& module);

} // namespace brisk
