/// Assembly reaches the IR as a call of a function that holds its text.
#pragma once

#include "frontend/lower/function_state.h"

namespace brisk::c {

/// Lines of assembly that stand together in the source, with the labels among them.
void lowerAssembly(FunctionState& f, Run whole);
/// For `#pragma wrapped-call`. It tells the trampoline what to call, keeping every register and
/// both stacks as the caller left them.
Function& thunkFor(FunctionState& f, const Symbol& callee, const Wrapper& wrapper);

} // namespace brisk::c
