/// What a callee would come to if it were inlined at one call, given that call's arguments.
#pragma once

#include "analysis/cost.h"

#include <functional>

namespace brisk {

struct Forecast {
  long growth = 0;        ///< The bytes that the caller gains.
  double cyclesSaved = 0; ///< Each time the call is made.
};

/// How often a block runs in each call of its function.
using RunsPerCall = std::function<double(const Block*)>;

Forecast forecastInlining(const Instruction& call, const RunsPerCall& runsOf);

/// The same for a copy of the callee that knows the constants among `arguments`. It is credited
/// with what copies of its own callees would save in turn.
Forecast forecastSpecialising(const Function& callee, std::span<Value* const> arguments,
                              const RunsPerCall& runsOf);

} // namespace brisk
