/// The calls by which a function may leave the module.
#pragma once

#include "ir/function.h"

namespace brisk::codegen {

/// Whether the call may run C that is in another file.
bool mayLeaveModule(const Instruction& call);

} // namespace brisk::codegen
