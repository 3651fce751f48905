#include "transform/utils/profile.h"

#include "analysis/call_counts.h"
#include "analysis/cost.h"
#include "analysis/function_analyses.h"

namespace brisk {

namespace {

/// The bytes that saving a hundredth of the running time is worth. Estimates of frequency are
/// rough, so these are generous, and the budget does the rest.
double bytesPerPercent(Level level, double shareOfDivides) {
  // The back end spends what is left of a tight budget on faster divides.
  return level == Level::O3 ? 400 : shareOfDivides > 0.02 ? 100 : 200;
}

double cyclesOfDivides(const Block& block) {
  double cycles = 0;
  for (const Instruction& each : block)
    if (isDivision(each.op()) && !each.operand(1)->isConstant())
      cycles += static_cast<double>(costOf(each).cycles);
  return cycles;
}

} // namespace

Profile::Profile(const Module& module, PassContext& context)
    : level_(context.level),
      calls_(estimateCallCounts(module, context.analyses.factsOf(module), context.analyses)) {
  for (const Function* function : module.definedFunctions()) {
    const auto known = context.analyses.of(*function);
    for (const Block* block : known->dominators().order()) {
      runsPerCall_[function][block] = known->frequencies().of(block);
      cycles_ += runsOf(block) * static_cast<double>(costOf(*block).cycles);
      divideCycles_ += runsOf(block) * cyclesOfDivides(*block);
    }
  }
}

double Profile::leastYield() const {
  return cycles_ / 100 / bytesPerPercent(level_, divideCycles_ / cycles_);
}

} // namespace brisk
