/// From what a call's target can address to the functions that it enters.
#pragma once

#include "analysis/attributes/pointers/points_to.h"

namespace brisk::facts {

struct Callees {
  std::vector<Function*> functions;
  bool isOpen = false; ///< It may also be any shared function, or any other address.
};

Callees calleesAmong(const Pointees& targets);

/// Whether the module defines the callee, with the parameters and result that the call assumes,
/// and no inline assembly that takes or returns them by itself.
bool entersAsDeclared(const Instruction& call, const Function& callee);

/// Whether it is inline assembly that may return from the function around it.
bool mayLeaveFunction(const Instruction& instruction);

/// Whether the function is used other than as the target of a call.
bool isAddressTaken(const Function& function);
bool isMain(const Global& global);

/// Whether every use of the function is a call that fits it, and foreign code cannot name it.
bool hasOnlyDirectCalls(const Function& function);

/// Pointers to any element of an array that qsort or bsearch was given.
Pointees elementsOf(Solver& solver, const Instruction& call, const Value* array);

/// Tells each callee of the call its arguments and contexts, and shares what foreign code gets.
void applyCall(Solver& solver, const Instruction& call);

} // namespace brisk::facts
