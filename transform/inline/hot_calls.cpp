#include "analysis/program_facts.h"
#include "transform/inline/forecast.h"
#include "transform/inline/inline_call.h"
#include "transform/inline/passes.h"
#include "transform/pipeline.h"
#include "transform/utils/profile.h"

#include <algorithm>

namespace brisk {

namespace {

/// In bytes. A call is too small a part of anything larger.
constexpr long largestInlined = 700;
constexpr unsigned mostRounds = 4;
/// How many times over a saving counts when the source says `inline`, and when no later pass will
/// want the budget.
constexpr double eagernessForHint = 4;
constexpr double eagernessAtLast = 6;

struct Candidate {
  Instruction* call;
  long growth;
  double cyclesSaved; ///< In a run of the program.

  [[nodiscard]] double yield() const { return yieldOf(cyclesSaved, growth); }
};

/// The calls that are worth their bytes, best first.
std::vector<Candidate> findCandidates(const Module& module, double eagerness,
                                      PassContext& context) {
  const ProgramFacts& facts = context.analyses.factsOf(module);
  const Profile profile(module, context);
  std::vector<Candidate> candidates;
  for (const Function* callee : module.definedFunctions()) {
    const long size = sizeOf(*callee);
    if (size > largestInlined)
      continue;
    const auto all = allCallsOf(*callee);
    for (Instruction* call : inlinableCallsOf(*callee)) {
      // Inlining within a cycle of calls makes the frames that must be saved larger.
      if (facts.isRecursive(*callee) && facts.isRecursive(call->function()))
        continue;
      const Forecast forecast =
          forecastInlining(*call, [&](const Block* block) { return profile.runsPerCall(block); });
      // The last call takes the body with it, and each has a share in getting there.
      const long sharers = all ? std::ssize(*all) : 0;
      const long credit = sharers > 1 ? size / sharers / 2 : size * sharers;
      const double weight = eagerness * (callee->has(Trait::InlineHint) ? eagernessForHint : 1);
      candidates.push_back({call, forecast.growth - credit,
                            weight * forecast.cyclesSaved * profile.runsOf(call->block())});
    }
  }
  const double leastYield = profile.leastYield();
  std::erase_if(candidates, [&](const Candidate& each) { return each.yield() < leastYield; });
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::yield);
  return candidates;
}

/// A callee that has just grown waits for the next round, when its forecast is true again.
Changed inlineBest(Module& module, long allowance, double eagerness, PassContext& context) {
  std::vector<Function*> grown;
  const auto hasGrown = [&](const Function* function) {
    return std::ranges::contains(grown, function);
  };
  for (const Candidate& candidate : findCandidates(module, eagerness, context)) {
    if (candidate.call->isErased() || hasGrown(definedCallee(*candidate.call)))
      continue;
    if (candidate.growth > allowance) {
      context.diagnostics.remark(candidate.call->location,
                                 "'{}' is not inlined: its {} bytes exceed the budget",
                                 candidate.call->callee()->name(), candidate.growth);
      continue;
    }
    allowance -= candidate.growth;
    if (!hasGrown(&candidate.call->function()))
      grown.push_back(&candidate.call->function());
    inlineCall(*candidate.call, context);
  }
  for (Function* function : grown)
    if (!isEmptied(*function))
      cleanUp(*function, context);
  eraseInlinedFunctions(module);
  return grown.empty() ? Changed::No : Changed::Yes;
}

Changed inlineInRounds(Module& module, double eagerness, PassContext& context) {
  const long before = context.analyses.sizeOf(module);
  const long limit = before + context.growthBudget / 2;
  unsigned rounds = 0;
  while (rounds < mostRounds && inlineBest(module, limit - context.analyses.sizeOf(module),
                                           eagerness, context) == Changed::Yes)
    ++rounds;
  context.growthBudget -= context.analyses.sizeOf(module) - before;
  return rounds == 0 ? Changed::No : Changed::Yes;
}

} // namespace

Changed inlineHotCalls(Module& module, PassContext& context) {
  return inlineInRounds(module, 1, context);
}

Changed inlineWarmCalls(Module& module, PassContext& context) {
  return inlineInRounds(module, eagernessAtLast, context);
}

} // namespace brisk
