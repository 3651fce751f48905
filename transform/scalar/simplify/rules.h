/// Local rewrites, by kind of instruction. Each set of rules returns a value to use instead, the
/// instruction itself after changing it in place, or null. None makes the code dearer.
///
/// Rules may rely on these forms: a constant operand is on the right; a constant is added, not
/// subtracted; powers of two shift and mask; an ordering against a constant is strict.
#pragma once

#include "ir/builder.h"

namespace brisk {

Value* simplifyArithmetic(Instruction& operation, Builder& builder);
Value* simplifyLogic(Instruction& operation, Builder& builder);
Value* simplifyShift(Instruction& shift, Builder& builder);
Value* simplifyComparison(Instruction& test, Builder& builder);
Value* simplifyCast(Instruction& cast, Builder& builder);
/// Address arithmetic and accesses.
Value* simplifyMemory(Instruction& instruction, Builder& builder);
/// Selects, phis, branches and switches.
Value* simplifyChoice(Instruction& choice, Builder& builder);

} // namespace brisk
