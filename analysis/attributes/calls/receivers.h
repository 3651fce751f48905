/// In `object->methods->draw(object)` the object chooses the callee. So each callee gets only the
/// objects that can lead to it, and does not seem to read a lift's bytes as a person's.
#pragma once

#include "analysis/attributes/pointers/points_to.h"

namespace brisk::facts {

/// For use in an update: what `argument` can address when the call enters `callee`.
Pointees askPointeesEntering(Solver& solver, const Instruction& call, const Function& callee,
                             const Value* argument);

} // namespace brisk::facts
