/// Reachability with an exclusion set, across calls: can control get from an instruction to a read
/// of a scalar field without passing a store to it? Where it can, the field is live. The question
/// is answered for every field at once, as sets of their numbers.
#pragma once

#include "analysis/attributes/values/fields.h"

#include <functional>

namespace brisk::facts {

/// What each function reads before it writes it.
void solveExposure(Solver& solver);
/// What is read after each function returns.
void solveLiveAtExit(Solver& solver);

/// Once the exposure is settled.
bool isInitialValueRead(const Solver& solver, const Field& field);

/// These are for use once all is solved.
const BitSet& liveAtExit(const Solver& solver, const Function& function);
/// The fields whose values the call may read.
BitSet exposedBy(Solver& solver, const Instruction& call);

using LivenessVisitor = std::function<void(const Instruction&, const BitSet& liveAfter)>;
/// Shows each instruction what is live after it, and returns what is live on entry.
BitSet visitLiveness(Solver& solver, const Function& function, const BitSet& atExit,
                     const LivenessVisitor& visit = {});

} // namespace brisk::facts
