/// A scalar expression lowers to its value, a struct or union to the address of its bytes, and a
/// `void` one to null.
#pragma once

#include "frontend/lower/function_state.h"

namespace brisk::c {

Value* valueOf(FunctionState& f, const Expr& expression);
/// Ends the current block.
void branchOn(FunctionState& f, const Expr& condition, Block* ifTrue, Block* ifFalse);
Value* converted(FunctionState& f, Value* scalar, CType from, CType to);

} // namespace brisk::c
