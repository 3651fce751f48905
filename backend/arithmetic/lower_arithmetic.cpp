#include "backend/arithmetic/lower_arithmetic.h"

#include "analysis/cost.h"
#include "analysis/program_facts.h"
#include "backend/arithmetic/choose.h"
#include "backend/arithmetic/floats.h"
#include "backend/arithmetic/prepare.h"
#include "transform/pipeline.h"
#include "transform/utils/edit.h"

#include <algorithm>
#include <cmath>

namespace brisk {

namespace {

bool hasArithmetic(const Function* function) {
  return std::ranges::any_of(function->instructions(), [](const Instruction* each) {
    return needsLowering(*each) || isFloatOperation(*each);
  });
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

Survey survey(const Module& module) {
  const SideTable<Global, double> calls = estimateCallCounts(module, ProgramFacts(module));
  Survey found;
  for (const Function* function : module.definedFunctions()) {
    const Dominators dominators(*function);
    const BlockFrequencies frequencies(*function, dominators, Loops(dominators));
    for (const Block* block : dominators.order()) {
      const double runs = calls[function] * frequencies.of(block);
      found.programCycles += runs * costOf(*block).cycles;
      for (Instruction& instruction : *block) {
        if (isFloatOperation(instruction))
          found.floatOperations.push_back(&instruction);
        found.programCycles += callsForeignCode(instruction) ? runs * foreignCallCycles : 0;
        found.floatMultiplies += instruction.op() == Op::FMul ? runs : 0;
      }
    }
    if (hasArithmetic(function))
      std::ranges::move(findSites(*function, dominators, frequencies, calls[function]),
                        std::back_inserter(found.sites));
  }
  return found;
}

/// The estimates of frequency can be far out, so speed gets the benefit of the doubt.
double cyclesPerByte(Level level, double programCycles) {
  switch (level) {
  case Level::O3: return std::max(1.0, std::sqrt(programCycles) / 500);
  case Level::O2: return std::max(4.0, programCycles / 20'000);
  default: return std::max(1e4, programCycles); // Cycles only break ties.
  }
}

} // namespace

Changed lowerArithmetic(Module& module, PassContext& context) {
  std::vector<Function*> functions = module.definedFunctions();
  std::erase_if(functions, std::not_fn(hasArithmetic));
  if (functions.empty())
    return Changed::No;
  for (Function* function : functions)
    prepare(*function, context);

  const Survey found = survey(module);
  const double exchangeRate = cyclesPerByte(context.level, found.programCycles);
  const std::vector<Strategy> strategies = chooseStrategies(found.sites, exchangeRate, context);
  Library library(module);
  // From the end, so that splitting a block moves each instruction only once.
  for (std::size_t i = found.sites.size(); i-- > 0;)
    lowerSite(found.sites[i], strategies[i], library);

  constexpr double tableBytes = 1600, cyclesSavedByTables = 450;
  lowerFloats(found.floatOperations,
              found.floatMultiplies * cyclesSavedByTables > tableBytes * exchangeRate, library);

  for (Function* function : functions)
    cleanUp(*function, context);
  library.dropUnused();
  return Changed::Yes;
}

} // namespace brisk
