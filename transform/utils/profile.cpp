#include "transform/utils/profile.h"

#include "analysis/cost.h"
#include "analysis/frequency.h"

namespace brisk {

namespace {

/// The bytes that saving a hundredth of the running time is worth. Estimates of frequency are
/// rough, so these are generous, and the budget does the rest.
double bytesPerPercent(Level level) { return level == Level::O3 ? 400 : 100; }

} // namespace

Profile::Profile(const Module& module, const ProgramFacts& facts)
    : calls_(estimateCallCounts(module, facts)) {
  for (const Function* function : module.definedFunctions()) {
    const Dominators dominators(*function);
    const BlockFrequencies frequencies(*function, dominators, Loops(dominators));
    for (const Block* block : dominators.order()) {
      runsPerCall_[function][block] = frequencies.of(block);
      cycles_ += runsOf(block) * static_cast<double>(costOf(*block).cycles);
    }
  }
}

double Profile::leastYield(Level level) const { return cycles_ / 100 / bytesPerPercent(level); }

} // namespace brisk
