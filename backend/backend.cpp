#include "backend/backend.h"

#include "analysis/attributes/calls/library.h"
#include "analysis/call_counts.h"
#include "analysis/cost.h"
#include "analysis/function_analyses.h"
#include "backend/arithmetic/lower_arithmetic.h"
#include "backend/compile_function.h"
#include "backend/conventions.h"
#include "backend/finish/outline.h"
#include "backend/finish/pages.h"
#include "backend/finish/saved_memory.h"
#include "backend/homes/pointer_variables.h"
#include "backend/output/assembly.h"
#include "backend/prepare/rewrites.h"
#include "backend/select/selections.h"
#include "transform/pipeline.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace codegen;

/// Whether a call may be left without returning, for good or for a while.
bool mayChangeStacks(const Function& callee) {
  const auto* known = facts::libraryFunctionNamed(callee.name());
  return callee.assembly.contains("txs") ||
         (known != nullptr && known->behaviour == facts::Behaviour::Jumps && callee.isReferenced());
}

/// A function that is resumed at an address of its own must not be copied for the main program.
bool needsOneCopy(const Function& function) {
  return function.isDefined() && function.has(Trait::ReturnsTwice) && isCalledByName(function);
}

Region interruptibleRegion(const Module& module, const Target& target) {
  const bool needsStack =
      target.mayChangeStacks || std::ranges::any_of(module.functions(), [](const Function* each) {
        return mayChangeStacks(*each) || needsOneCopy(*each);
      });
  return needsStack ? Region::Stacked : Region::Reentrant;
}

/// cc65 keeps locals out of BSS, and nothing tries a file again when that overflows.
Region ordinaryRegion(const Target& target, Level level) {
  return target.isWholeProgram || level == Level::O3 ? Region::Main : Region::Stacked;
}

/// Few of the functions that a file exports are handlers, and its link cannot be tried again when
/// it overflows. So below -O3 only their loops count as hot.
double handlerCalls(const Target& target, Level level) {
  return target.isWholeProgram || level == Level::O3 ? usualHandlerCalls : 1;
}

Entries prepare(Module& module, const Target& target, PassContext& context) {
  for (Function* function : module.definedFunctions())
    if (exposeScales(*function) && context.level != Level::O0)
      cleanUpLate(*function, context);
  lowerArithmetic(module, context, handlerCalls(target, context.level));
  Entries entries = separateEntries(module, context.analyses, interruptibleRegion(module, target),
                                    ordinaryRegion(target, context.level));
  for (Function* function : module.definedFunctions()) {
    expandSelects(*function);
    prepareForResumption(*function);
    function->compact();
  }
  return entries;
}

Heat heatOf(const Module& module, const SideTable<Global, double>& callCounts,
            AnalysisCache& cache) {
  // A program that fits the machine does not spend its time evenly over more.
  constexpr long mostHotBytes = 16384;
  std::vector<std::pair<double, long>> blocks;
  for (const Function* function : module.definedFunctions()) {
    const auto analyses = cache.of(*function);
    for (const Block* block : analyses->dominators().order())
      blocks.emplace_back(callCounts[function] * analyses->frequencies().of(block),
                          costOf(*block).bytes);
  }
  std::ranges::sort(blocks, std::greater());
  Heat heat;
  long bytes = 0;
  for (const auto& [frequency, size] : blocks) {
    heat.hottest = std::max(heat.hottest, frequency);
    bytes += size;
    if (bytes > mostHotBytes)
      return {heat.hottest, frequency};
  }
  return heat;
}

void compileAll(Program& program, const Economy& economy, SideTable<Global, StackLayout>& layouts,
                Selections& selections) {
  // Slots are then named so as to clash with none of them.
  for (const Global* global : program.module.globals())
    program.symbols.of(*global);
  choosePointerVariables(program);
  for (const Function* function : program.plan.calleesFirst())
    declareFunction(program, *function);
  for (const Function* function : program.plan.calleesFirst()) {
    try {
      while (!compileFunction(program, *function, economy.of(*function), selections))
        layouts[function].cover(program.functions[function].needs);
    } catch (const std::exception& fault) {
      throw InternalError(
          fmt::format("generating code for '{}': {}", function->name(), fault.what()));
    }
  }
}

} // namespace

Assembly generateAssembly(Module& module, const Target& target, PassContext& context) {
  const Entries entries = prepare(module, target, context);
  if (context.diagnostics.hasErrors())
    return {};
  const ProgramFacts& facts = context.analyses.factsOf(module);
  const SideTable<Global, double> callCounts =
      estimateCallCounts(module, facts, context.analyses, handlerCalls(target, context.level));
  const Heat heat = heatOf(module, callCounts, context.analyses);
  const bool pointsIntoZeroPage = std::ranges::any_of(module.variables(), &Variable::isZeroPage);

  Economy economy;
  Selections selections;
  SideTable<Global, StackLayout> layouts{StackLayout{}};
  for (;;) {
    const CallPlan plan(
        module, facts, entries, callCounts, target.isWholeProgram,
        [&](const Function& each) { return economy.of(each).usesStandardConvention; });
    Program program{module,
                    target,
                    context.level,
                    facts,
                    plan,
                    callCounts,
                    layouts,
                    context.analyses,
                    context.diagnostics,
                    heat,
                    pointsIntoZeroPage};
    compileAll(program, economy, layouts, selections);
    if (context.diagnostics.hasErrors())
      return {};
    const ZeroPagePlan zeroPage = planZeroPage(program);
    if (!zeroPage.starved.empty()) {
      if (!economy.tighten(program, zeroPage.starved))
        throw InternalError(
            fmt::format("no zero page is left for '{}'", zeroPage.starved[0]->name));
      // Conventions may change, and with them the arguments that a frame holds.
      layouts = SideTable<Global, StackLayout>(StackLayout{});
      continue;
    }
    if (growLayouts(program, zeroPage, layouts))
      continue;
    if (context.level == Level::O3)
      placeArraysInPages(program, zeroPage);
    const Overlay overlay = overlayFrames(program, zeroPage);
    context.counters["granted zero page bytes"] = zeroPage.grantedCount;
    if (context.level == Level::O2 || context.level == Level::Oz)
      outlineRepeats(program, zeroPage, overlay);
    return writeAssembly(program, zeroPage, overlay);
  }
}

} // namespace brisk
