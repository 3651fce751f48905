/// The cheapest set of variables for a loop, and the change that puts it in place.
#pragma once

#include "transform/loop/induction/supply.h"

namespace brisk::loop {

struct Assignment {
  Supply supply;
  std::size_t candidate; ///< Meaningless for a closed form.
  Shift shift;
};

/// One assignment for each need.
using Plan = std::vector<Assignment>;

std::optional<Plan> choosePlan(Problem& problem, Expander& expander);
void carryOut(const Plan& plan, Problem& problem, Expander& expander);

} // namespace brisk::loop
