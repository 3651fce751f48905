/// Straight-line code in a function with inline assembly, where neighbours matter.
#pragma once

#include "frontend/lower/function_state.h"

#include <functional>

namespace brisk::c {

using LowerStatement = std::function<void(const Stmt&)>;

/// Takes blocks, labels and expressions apart, and hands each other statement to `lowerOther`.
void lowerSequence(FunctionState& f, const Stmt& statement, const LowerStatement& lowerOther);
Value* valueOfSequence(FunctionState& f, const Expr& expression);

} // namespace brisk::c
