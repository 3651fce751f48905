/// Picks a strategy for each site, weighing its cycles against its bytes.
#pragma once

#include "backend/arithmetic/site.h"
#include "transform/pass.h"

namespace brisk {

/// One for each site. A byte must save `cyclesPerByte` over the whole run to be worth adding.
/// Tables and fast routines come out of the growth budget.
std::vector<Strategy> chooseStrategies(std::span<const Site> sites, double cyclesPerByte,
                                       PassContext& context);

} // namespace brisk
