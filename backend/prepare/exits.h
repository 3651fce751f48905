/// The ways in which a function may leave the module: calls, and inline assembly.
#pragma once

#include "ir/function.h"

namespace brisk::codegen {

/// Whether the call may run C that is in another file.
bool mayLeaveModule(const Instruction& call);

/// Whether it does, and cc65 would make it a jump. Functions of several files may go round a cycle
/// of those for ever, so such a call must take none of the hardware stack.
bool isTailExit(const Instruction& call);
/// Whether a frame can be taken down before such a call. Arguments on the C stack would bury it,
/// and restoring the scratch bytes would overwrite a wide argument or a pointer to the callee.
bool leavesFrameFree(const Instruction& call);

/// Whether whole words of its inline assembly match the regular expression, in either case.
bool assemblyHasWord(const Function& function, const std::string& pattern);

} // namespace brisk::codegen
