/// Whether a plan pays. The figures are the 6502's cycles for the usual instruction sequences.
#pragma once

#include "transform/layout/plan.h"
#include "transform/utils/profile.h"

namespace brisk::layout {

/// Cycles to multiply an integer of that many bytes by a constant, with shifts and adds.
int cyclesToScale(std::int64_t scale, int bytes);

/// The weighted cycles that the plan saves. Negative when it costs.
double savingOf(const Plan& plan, const Profile& profile);

} // namespace brisk::layout
