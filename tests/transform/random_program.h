/// Seeded programs in the style of the front end's output: locals in memory, arithmetic promoted to
/// `int`, bounded loops, switches, arrays and calls. Each ends, and writes checksums to a volatile.
#pragma once

#include "ir/module.h"

namespace brisk {

void addRandomProgram(Module& module, unsigned seed);

} // namespace brisk
