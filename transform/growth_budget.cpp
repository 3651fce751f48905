#include "transform/growth_budget.h"

#include "analysis/cost.h"
#include "analysis/program_facts.h"

#include <algorithm>

namespace brisk {

namespace {

long footprintOf(const Module& module, AnalysisCache& analyses) {
  long bytes = analyses.sizeOf(module);
  for (const Variable* variable : module.variables())
    if (variable->hasInitialiser())
      bytes += static_cast<long>(variable->valueType().size());
  return bytes;
}

/// The back end adds routines and tables for these, out of a reserve of its own.
bool multipliesOrDivides(const Module& module) {
  for (const Function* function : module.functions())
    for (const Instruction* each : function->instructions())
      if (isDivision(each->op()) || (each->op() == Op::Mul && !each->operand(1)->isConstant()))
        return true;
  return false;
}

/// Frames that are saved and checked cost bytes that the IR does not show, and cc65 does not spend.
long bytesForReentry(const ProgramFacts& facts) {
  constexpr long roomMaking = 250; // The routines, and what the recursive calls save.
  constexpr long guardRoutines = 200;
  constexpr long forEachGuard = 30; // With a way in apart from the body.

  const long guards = std::ranges::count_if(
      facts.bottomUp(), [&](const Function* each) { return facts.contexts(*each).interrupt; });
  const bool recurses = std::ranges::any_of(
      facts.bottomUp(), [&](const Function* each) { return facts.isRecursive(*each); });
  return (recurses ? roomMaking : 0) + (guards != 0 ? guardRoutines : 0) + forEachGuard * guards;
}

/// cc65 compiles one operator at a time, so its code is close to the estimate for unoptimised IR:
/// between 0.7 and 1.2 times that. The optimised code comes out below its own estimate, which
/// leaves a margin. Large programs have the least, since they run out of zero page.
long allowanceUnderCc65(const Module& module, long plainSize, const ProgramFacts& facts) {
  constexpr long percentOfPlainSize = 77;
  constexpr long bytesForEachPercentLess = 1800;
  constexpr long smallRoutines = 200;
  constexpr long most = 1280;
  const long size = sizeOf(module);
  const long percent = percentOfPlainSize - size / bytesForEachPercentLess;
  const long unseen = (multipliesOrDivides(module) ? smallRoutines : 0) + bytesForReentry(facts);
  return std::min(plainSize * percent / 100 - size - unseen, most);
}

/// -O3 may double the code and add some tables, but only so far: the linker cannot see all that a
/// large program needs its memory for.
long allowanceForSpeed(const Module& module, const ProgramFacts& facts) {
  constexpr long mostDoubled = 6144;
  constexpr long tables = 3200;
  constexpr long arithmeticTables = 1536;
  return std::min(sizeOf(module), mostDoubled) + tables - bytesForReentry(facts) / 2 -
         (multipliesOrDivides(module) ? arithmeticTables : 0);
}

} // namespace

GrowthBudget::GrowthBudget(const Module& module, PassContext& context, long plainSize,
                           std::optional<long> granted)
    : module_(module), analyses_(context.analyses) {
  if (granted) {
    if (*granted > 0)
      limit_ = footprintOf(module, analyses_) + *granted;
  } else if (context.level == Level::O2) {
    limit_ = footprintOf(module, analyses_) +
             allowanceUnderCc65(module, plainSize, context.analyses.factsOf(module));
  } else if (context.level == Level::O3) {
    limit_ = footprintOf(module, analyses_) +
             allowanceForSpeed(module, context.analyses.factsOf(module));
  }
}

long GrowthBudget::remaining() const {
  return limit_ ? std::max(*limit_ - footprintOf(module_, analyses_), 0L) : 0;
}

} // namespace brisk
