/// In `if (--timer < 0) timer = 50;` nothing can read the -1. What a field can hold is therefore
/// judged where a stored value has got past the tests that would replace it.
#pragma once

#include "analysis/attributes/framework/solver.h"
#include "analysis/loops.h"

namespace brisk::facts {

/// The edges, soon after a store, of which control takes one before anything reads what it stored.
/// Nothing where no way from the store overwrites it.
std::optional<std::vector<Edge>> edgesSurvived(const Solver& solver, const Instruction& store);

} // namespace brisk::facts
