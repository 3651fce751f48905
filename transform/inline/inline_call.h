/// Which calls can be inlined, and how.
#pragma once

#include "transform/pass.h"

#include <optional>

namespace brisk {

/// The function that a call names, if the module defines it.
Function* definedCallee(const Instruction& instruction);

/// The calls of a function that goes away once they are all inlined; nothing for any other.
std::optional<std::vector<Instruction*>> allCallsOf(const Function& function);

std::vector<Instruction*> inlinableCallsOf(const Function& function);

/// Replaces the call with a copy of its callee. If nothing needs the callee any more it is emptied,
/// so that its own calls no longer count, and must be erased before the pass ends.
void inlineCall(Instruction& call, PassContext& context);
bool isEmptied(const Function& function);
void eraseInlinedFunctions(Module& module);

} // namespace brisk
