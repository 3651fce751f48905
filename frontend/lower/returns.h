/// The ways out of a function.
#pragma once

#include "frontend/lower/function_state.h"

namespace brisk::c {

/// `result` is null when none travels as a value.
void leaveFunction(FunctionState& f, Value* result);
/// Leaves without a value from the source, as at the closing brace.
void fallOffEnd(FunctionState& f);
/// Whether that gives the caller what assembly has left in the registers, as under cc65.
bool leavesResultInRegisters(const FunctionState& f);

} // namespace brisk::c
