/// Calls that cc65 turns into jumps.
#pragma once

#include "ir/function.h"

namespace brisk {

/// Whether a function with no parameters, no locals in memory and no result does nothing after this
/// call.
bool isFramelessTailCall(const Instruction& call);

} // namespace brisk
