/// What a callee would come to if it were inlined at one call, given that call's arguments.
#pragma once

#include "analysis/cost.h"

#include <functional>

namespace brisk {

struct Forecast {
  long growth = 0;        ///< The bytes that the caller gains.
  double cyclesSaved = 0; ///< Each time the call is made.
};

/// `runsOf` tells how often a block of the callee runs in each call.
Forecast forecastInlining(const Instruction& call,
                          const std::function<double(const Block*)>& runsOf);

} // namespace brisk
