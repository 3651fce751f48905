#include "transform/loop/prices.h"

#include "transform/loop/passes.h"
#include "transform/utils/profile.h"

#include <algorithm>

namespace brisk {

Changed countCalls(Module& module, PassContext& context) {
  const Profile profile(module, context);
  context.programCycles = profile.cycles();
  for (const Function* function : module.definedFunctions())
    context.callCounts[function] = profile.runsOf(function->entry());
  return Changed::No;
}

namespace loop {

double priceOfByte(const PassContext& context) {
  switch (context.level) {
  case Level::O2: return 150;
  case Level::O3: return 20;
  default: return 1e9;
  }
}

double priceOfGrowth(const PassContext& context, Turn turn) {
  // What the rest of the budget must save, at this price.
  const double leastShareOfRun = turn == Turn::Early ? 0.01 : 0.002;
  const auto left = static_cast<double>(std::max(context.growthBudget, 1L));
  return std::max(priceOfByte(context), leastShareOfRun * context.programCycles / left);
}

bool spend(PassContext& context, long bytes, double cyclesSaved, Turn turn) {
  const double price = bytes > 0 ? priceOfGrowth(context, turn) : priceOfByte(context);
  if (bytes > std::max(context.growthBudget, 0L) ||
      cyclesSaved < static_cast<double>(bytes) * price)
    return false;
  context.growthBudget -= std::max(bytes, 0L);
  return true;
}

} // namespace loop

} // namespace brisk
