#include "backend/arithmetic/lower_arithmetic.h"

#include "analysis/cost.h"
#include "backend/arithmetic/choose.h"
#include "backend/arithmetic/floats.h"
#include "backend/arithmetic/prepare.h"
#include "transform/pipeline.h"
#include "transform/utils/edit.h"

#include <algorithm>
#include <cmath>

namespace brisk {

namespace {

using Test = std::function<bool(const Instruction&)>;

bool hasAny(const Function& function, const Test& test) {
  return std::ranges::any_of(function.instructions(),
                             [&](const Instruction* each) { return test(*each); });
}

void prepare(Function& function, PassContext& context) {
  eraseUnreachableBlocks(function);
  fitToBytes(function);
  if (context.level != Level::O0 && rewriteIdioms(function) == Changed::Yes) {
    cleanUp(function, context);
    fitToBytes(function);
  }
}

/// A guess. Beside such calls, a table seldom saves enough to be noticed.
constexpr double foreignCallCycles = 500;

bool callsForeignCode(const Instruction& instruction) {
  const Function* callee = instruction.op() == Op::Call ? instruction.directCallee() : nullptr;
  return callee != nullptr && !callee->isDefined() && callee->assembly.empty();
}

struct Survey {
  std::vector<Site> sites;
  std::vector<Instruction*> floatOperations;
  double floatMultiplies = 0; ///< In one run of the program.
  double programCycles = 0;
};

Survey survey(const Module& module, const Test& isSite, AnalysisCache& cache, double handlerCalls) {
  const SideTable<Global, double> calls =
      estimateCallCounts(module, cache.factsOf(module), cache, handlerCalls);
  Survey found;
  for (const Function* function : module.definedFunctions()) {
    const auto analyses = cache.of(*function);
    for (const Block* block : analyses->dominators().order()) {
      const double runs = calls[function] * analyses->frequencies().of(block);
      found.programCycles += runs * costOf(*block).cycles;
      for (Instruction& instruction : *block) {
        if (isFloatOperation(instruction))
          found.floatOperations.push_back(&instruction);
        found.programCycles += callsForeignCode(instruction) ? runs * foreignCallCycles : 0;
        found.floatMultiplies += instruction.op() == Op::FMul ? runs : 0;
      }
    }
    found.sites.append_range(findSites(*analyses, calls[function], isSite));
  }
  return found;
}

/// The estimates of frequency can be far out, so speed gets the benefit of the doubt.
double cyclesPerByte(Level level, double programCycles) {
  switch (level) {
  case Level::O3: return std::max(1.0, std::sqrt(programCycles) / 500);
  case Level::O2: return std::max(4.0, std::sqrt(programCycles) / 20);
  default: return std::max(1e4, programCycles); // Cycles only break ties.
  }
}

} // namespace

Changed lowerArithmetic(Module& module, PassContext& context, double handlerCalls) {
  const Test isSite = [&](const Instruction& each) {
    return needsLowering(each) || (context.level == Level::O3 && isLongShift(each));
  };
  SideTable<Global, char> isChanged;
  bool hasWork = false;
  const std::vector<Function*> functions = module.definedFunctions();
  for (Function* function : functions) {
    if (hasAny(*function, needsLowering) || hasAny(*function, isFloatOperation)) {
      prepare(*function, context);
      isChanged[function] = 1;
    }
    hasWork |= isChanged[function] != 0 || hasAny(*function, isSite);
  }
  if (!hasWork)
    return Changed::No;

  const Survey found = survey(module, isSite, context.analyses, handlerCalls);
  const double exchangeRate = cyclesPerByte(context.level, found.programCycles);
  const std::vector<Strategy> strategies = chooseStrategies(found.sites, exchangeRate, context);
  Library library(module);
  // From the end, so that splitting a block moves each instruction only once.
  for (std::size_t i = found.sites.size(); i-- > 0;) {
    const Instruction& operation = *found.sites[i].position;
    if (strategies[i].keepsOperation && !needsLowering(operation))
      continue;
    isChanged[&operation.function()] = 1;
    lowerSite(found.sites[i], strategies[i], library);
  }

  constexpr double tableBytes = 1700, cyclesSavedByTables = 700;
  lowerFloats(found.floatOperations,
              found.floatMultiplies * cyclesSavedByTables > tableBytes * exchangeRate, library);

  for (Function* function : functions)
    if (isChanged[function] != 0)
      cleanUpLate(*function, context);
  library.dropUnused();
  return Changed::Yes;
}

} // namespace brisk
