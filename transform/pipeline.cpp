#include "transform/pipeline.h"

#include "analysis/cost.h"
#include "transform/growth_budget.h"
#include "transform/inline/passes.h"
#include "transform/interprocedural/passes.h"
#include "transform/layout/passes.h"
#include "transform/loop/passes.h"
#include "transform/memory/passes.h"
#include "transform/pass_runner.h"
#include "transform/scalar/passes.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace brisk {

namespace {

using namespace std::string_view_literals;

constexpr std::array cleanUpPasses{"promote"sv,       "simplify"sv,    "control-flow"sv,
                                   "number-values"sv, "range-tests"sv, "propagate"sv,
                                   "dead-code"sv,     "thread"sv};
constexpr unsigned cleanUpRounds = 6;
constexpr std::array memoryPasses{"forward-loads"sv, "overwritten-stores"sv, "phi-cycles"sv,
                                  "clean-up"sv};
constexpr std::array wholeProgramPasses{"trailing-arrays"sv, "mark-private"sv, "program-values"sv,
                                        "unneeded"sv,        "dead-globals"sv, "scratch"sv,
                                        "memory"sv};

constexpr auto passes = std::to_array<Pass>({
    // Scalar passes.
    {"unreachable", removeUnreachableCode},
    {"promote", promoteLocals},
    {"simplify", simplifyInstructions},
    {"control-flow", simplifyControlFlow},
    {"number-values", numberValues},
    {"propagate", propagateRanges},
    {"dead-code", removeDeadCode},
    {"thread", threadJumps},
    {"range-tests", mergeRangeTests},
    {"switches", formSwitches},
    {"switch-tables", tabulateSwitches},
    {"narrow", narrowIntegers},
    {"bound-subscripts", boundSubscripts},
    {"lift-subscripts", liftSubscripts},
    {"sink", sinkComputations},
    {"merge-tails", mergeTails},
    {"merge-functions", mergeEqualFunctions},
    {"merge-constants", mergeEqualConstants},
    {"merge-heads", mergeHeads},
    {"inline-small", inlineWithoutGrowth},
    {"inline", inlineHotCalls},
    {"inline-warm", inlineWarmCalls},
    {"clean-up", PassGroup{cleanUpPasses, cleanUpRounds}},

    // Memory and interprocedural passes.
    {"mark-private", markPrivateAccesses},
    {"trailing-arrays", confineTrailingArrays},
    {"block-operations", simplifyBlockOperations},
    {"forward-loads", forwardLoads},
    {"overwritten-stores", removeOverwrittenStores},
    {"phi-cycles", removePhiCycles},
    {"reuse-calls", reuseCalls},
    {"stage", stageBlocks},
    {"dead-globals", removeDeadGlobals},
    {"unneeded", removeUnneededCode},
    {"program-values", propagateValues},
    {"scratch", localiseScratchVariables},
    {"unwanted-bytes", clearUnwantedBytes},
    {"narrow-interfaces", narrowInterfaces},
    {"direct-calls", makeCallsDirect},
    {"tail-recursion", loopTailRecursion},
    {"fixed-arguments", hoistFixedArguments},
    {"by-value", passByValue},
    {"static-locals", makeLocalsStatic},
    {"specialise", specialiseFunctions},
    {"tables", tabulateComputations},
    {"memory", PassGroup{memoryPasses, 1}},
    {"whole-program", PassGroup{wholeProgramPasses, 1}},

    // Loop passes.
    {"count-calls", countCalls},
    {"rotate-counting", rotateCountingLoops},
    {"rotate", rotateLoops},
    {"hoist", hoistInvariants},
    {"closed-forms", useClosedForms},
    {"count-remainders", countRemainders},
    {"guard-remainders", guardRemainders},
    {"unswitch", unswitchLoops},
    {"unroll", unrollLoopsFully},
    {"unroll-bits", unrollLoopsForBits},
    {"unroll-offsets", unrollLoopsForOffsets},
    {"unroll-tests", unrollLoopsForTests},
    {"collapse", collapseNests},
    {"common-cases", copyForCommonCases},
    {"subscript-cursors", makeSubscriptsCursors},
    {"merge-cursors", mergeCursors},
    {"delay-bumps", delayBumps},
    {"fills", recogniseFills},
    {"reverse", reverseLoops},
    {"fold-strings", foldStringCalls},
    {"inline-strings", inlineStringCalls},
    {"lower-blocks", lowerBlockOperations},
    {"pages", splitLoopsIntoPages},
    {"induction", selectInductionVariables},

    // Data layout passes.
    {"split-members", splitMembers},
    {"split-copies", splitCopies},
    {"element-moves", loopElementMoves},
    {"number-functions", numberFunctions},
    {"split-planes", splitPlanes},
    {"split-addresses", splitAddressTables},
    {"index-phis", indexPointerPhis},
    {"rebase", rebaseSubscripts},
    {"counting-planes", dropCountingPlanes},
    {"sign-planes", addSignPlanes},
    {"row-tables", addRowTables},
    {"state-types", stateTypes},
});

using Levels = unsigned;
constexpr Levels only(Level level) { return 1U << static_cast<unsigned>(level); }
constexpr Levels forSpeed = only(Level::O2) | only(Level::O3);
constexpr Levels optimising = forSpeed | only(Level::Oz);
constexpr Levels always = optimising | only(Level::O0);

struct Step {
  std::string_view pass;
  Levels levels = optimising;
};

/// Puts the program into SSA form and strips what the front end adds, so that its size means
/// something.
constexpr auto preparation = std::to_array<Step>({
    {"unreachable", always},
    {"promote", always},
    {"clean-up"},
    {"block-operations"},
    {"mark-private"},
    {"scratch"},
    {"memory"},
    {"element-moves", forSpeed},
    {"switches"},
    {"narrow"},
    {"clean-up"},
    {"inline-small"},
    {"clean-up"},
});

constexpr auto schedule = std::to_array<Step>({
    // Across functions.
    {"whole-program"},
    {"split-members"},
    {"tail-recursion"},
    {"stage", forSpeed},
    {"specialise", forSpeed},
    {"number-functions"},
    {"direct-calls"},
    {"by-value"},
    {"inline-small"},
    {"clean-up"},
    {"whole-program"},
    {"narrow-interfaces"},
    {"narrow"},
    {"tables", forSpeed},
    {"inline", forSpeed},
    {"inline-small"},
    {"switch-tables"},
    {"fixed-arguments"},
    {"static-locals"},
    {"whole-program"},
    {"bound-subscripts"},

    // Data layout.
    {"split-members"},
    {"split-copies"},
    {"split-planes"},
    {"clean-up"},
    {"unwanted-bytes"},
    {"whole-program"},
    {"narrow-interfaces"},
    {"narrow"},
    {"counting-planes"},
    {"row-tables", forSpeed},
    {"clean-up"},

    // Loops.
    {"fold-strings"},
    {"reuse-calls"},
    {"count-calls"},
    {"rotate-counting"},
    {"clean-up"},
    {"merge-cursors"},
    {"hoist"},
    {"memory"},
    {"closed-forms"},
    {"unswitch"},
    {"fills"},
    {"closed-forms"},
    {"clean-up"},
    {"fills"},
    {"closed-forms"},
    {"rebase", forSpeed},
    {"inline-strings", forSpeed},
    {"mark-private"},
    {"lower-blocks"},
    {"collapse"},
    {"hoist"},
    {"tables", only(Level::O3)},
    {"unroll"},
    {"count-remainders", forSpeed},
    {"guard-remainders", forSpeed},
    {"memory", forSpeed},
    {"hoist", only(Level::O3)},
    {"narrow"},

    // Towards the back end.
    {"subscript-cursors"},
    {"index-phis"},
    {"reverse"},
    {"split-addresses"},
    {"lower-blocks", always},
    {"clean-up"},
    {"common-cases", forSpeed},
    {"unroll-bits", forSpeed},
    {"pages"},
    {"clean-up"},
    {"unroll", only(Level::O3)},
    {"inline-warm", only(Level::O3)},
    {"count-calls", only(Level::O3)},
    {"unroll-offsets", forSpeed},
    {"clean-up"},
    {"sign-planes", forSpeed},
    {"lift-subscripts"},
    {"induction"},
    {"unroll-tests", forSpeed},
    {"rotate"},
    {"merge-cursors"},
    {"number-values"},
    {"control-flow"},
    {"merge-heads", only(Level::Oz)},
    {"merge-tails", only(Level::Oz)},
    {"control-flow", only(Level::Oz)},
    {"sink"},
    {"delay-bumps"},
    {"merge-constants"},
    {"merge-functions"},
});

constexpr const Pass* passNamed(std::string_view name) {
  const auto* found = std::ranges::find(passes, name, &Pass::name);
  return found == passes.end() ? nullptr : found;
}

constexpr bool isKnown(const Step& step) {
  return std::ranges::count(passes, step.pass, &Pass::name) == 1;
}
static_assert(std::ranges::all_of(preparation, isKnown) && std::ranges::all_of(schedule, isKnown));

} // namespace

std::vector<std::string_view> passNames() {
  return std::ranges::to<std::vector>(std::views::transform(passes, &Pass::name));
}

std::vector<PassTime> optimise(Module& module, PassContext& context,
                               const PipelineOptions& options) {
  PassRunner runner(passes, module, context, options);
  const auto isDue = [&](const Step& step) { return (step.levels & only(context.level)) != 0; };
  if (!options.passes && context.level != Level::O0)
    runner.run("dead-globals");
  const long plainSize = sizeOf(module);
  if (!options.passes)
    for (const Step& step : preparation)
      if (isDue(step))
        runner.run(step.pass);

  std::vector<std::string_view> names;
  if (options.passes)
    names.assign(options.passes->begin(), options.passes->end());
  else
    for (const Step& step : schedule)
      if (isDue(step))
        names.push_back(step.pass);
  const GrowthBudget budget(module, context, plainSize, options.growthLimit);
  context.growthBudget = budget.remaining();
  context.count("estimated bytes: unoptimised", plainSize);
  context.count("estimated bytes: tidied", context.analyses.sizeOf(module));
  context.count("estimated bytes: free for growth", context.growthBudget);
  for (const std::string_view name : names)
    if (runner.run(name) == Changed::Yes)
      context.growthBudget = budget.remaining();
  return runner.times();
}

Changed cleanUp(Function& function, PassContext& context) {
  function.compact();
  return repeat({cleanUpPasses, cleanUpRounds}, [&](std::size_t member) {
    const auto pass = std::get<FunctionPass>(passNamed(cleanUpPasses[member])->action);
    const Changed changed = pass(function, context);
    if (changed == Changed::Yes)
      function.compact();
    return changed;
  });
}

Changed cleanUpLate(Function& function, PassContext& context) {
  Changed changed = cleanUp(function, context);
  if (context.level != Level::O0) {
    changed |= sinkComputations(function, context);
    changed |= delayBumps(function, context);
    function.compact();
  }
  return changed;
}

} // namespace brisk
