/// How many low bytes of each integer argument, result and field can affect the program. An `int`
/// that is only counted and used as a small subscript turns out to need one.
#pragma once

#include "analysis/attributes/framework/solver.h"
#include "analysis/demanded_bits.h"

namespace brisk::facts {

void solveWantedBytes(Solver& solver);

/// Once solved: the bits wanted of what a store, a call or a return hands on. Every bit, for other
/// operands.
std::uint64_t wantedOfOperand(Solver& solver, const Instruction& user, unsigned index);
DemandedBits wantedBitsIn(Solver& solver, const Function& function);

} // namespace brisk::facts
