/// Turns statements into blocks and the jumps between them.
#pragma once

#include "frontend/lower/delay_loops.h"
#include "frontend/lower/function_state.h"

namespace brisk::c {

/// Returns the loops that may be delays, which can be judged only once the function is whole.
std::vector<CountingLoop> lowerBody(FunctionState& f);

} // namespace brisk::c
