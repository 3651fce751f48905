/// Calls, and the forms in which values travel to and from functions.
#pragma once

#include "frontend/lower/function_state.h"

namespace brisk::c {

/// `result` is the type of the call's expression.
Value* valueOfCall(FunctionState& f, const Call& call, CType result);
/// A value of a C type as it travels, which is as `type`.
Value* pack(FunctionState& f, const Expr& expression, Type type);

} // namespace brisk::c
