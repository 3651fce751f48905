#include "transform/growth_budget.h"

#include "analysis/cost.h"
#include "analysis/program_facts.h"

#include <algorithm>

namespace brisk {

namespace {

long footprintOf(const Module& module) {
  long bytes = sizeOf(module);
  for (const Variable* variable : module.variables())
    if (!variable->bytes().empty() || !variable->relocations().empty())
      bytes += static_cast<long>(variable->valueType().size());
  return bytes;
}

/// The back end adds routines and tables for these, out of a reserve of its own.
bool multipliesOrDivides(const Module& module) {
  for (const Function* function : module.functions())
    for (const Instruction* each : function->instructions())
      if (each->op() >= Op::Mul && each->op() <= Op::SRem &&
          (each->op() != Op::Mul || !each->operand(1)->isConstant()))
        return true;
  return false;
}

/// Frames that are saved and checked cost bytes that the IR does not show, and cc65 does not spend.
long bytesForReentry(const Module& module) {
  constexpr long sharedRoutines = 500;
  constexpr long forEachGuard = 60;
  const ProgramFacts facts(module);
  const long guards = std::ranges::count_if(
      facts.bottomUp(), [&](const Function* each) { return facts.contexts(*each).interrupt; });
  const bool recurses = std::ranges::any_of(
      facts.bottomUp(), [&](const Function* each) { return facts.isRecursive(*each); });
  return (recurses || guards != 0 ? sharedRoutines : 0) + forEachGuard * guards;
}

/// cc65 compiles one operator at a time, so its code is close to the estimate for unoptimised IR:
/// between 0.7 and 1.2 times that. The optimised code comes out below its own estimate, which
/// leaves a margin. Large programs have the least, since they run out of zero page.
/// -O3 may double the code and add some tables, but only so far: the linker cannot see all that a
/// large program needs its memory for.
long allowanceFor(const Module& module, Level level, long plainSize) {
  const long size = sizeOf(module);
  const long routines = multipliesOrDivides(module) ? 1 : 0;
  switch (level) {
  case Level::O2: {
    const long percent = 77 - size / 1800;
    const long unseen = 200 * routines + bytesForReentry(module);
    return std::min(plainSize * percent / 100 - size - unseen, 1280L);
  }
  case Level::O3: return std::min(size, 6144L) + 3200 - 1536 * routines;
  default: return 0;
  }
}

} // namespace

GrowthBudget::GrowthBudget(const Module& module, Level level, long plainSize,
                           std::optional<long> granted)
    : module_(module) {
  if (granted.value_or(level == Level::O2 || level == Level::O3 ? 1 : 0) > 0)
    limit_ = footprintOf(module) + granted.value_or(allowanceFor(module, level, plainSize));
}

long GrowthBudget::remaining() const {
  return limit_ ? std::max(*limit_ - footprintOf(module_), 0L) : 0;
}

} // namespace brisk
