/// The places in a function where arithmetic needs lowering.
#pragma once

#include "analysis/function_analyses.h"
#include "backend/arithmetic/strategy.h"

namespace brisk {

/// One operation, or a division together with the remainders of the same operands.
struct Site {
  Instruction* position; ///< It dominates all the others.
  std::vector<Instruction*> results, remainders;
  Problem problem;
  bool swapsOperands = false;
  double runs = 0; ///< In one run of the program.

  /// Read late, since lowering one site replaces the operands of others.
  [[nodiscard]] Value* operand(unsigned index) const {
    return position->operand(swapsOperands ? 1 - index : index);
  }
};

/// In the order of the code. `calls` is how often the function runs.
std::vector<Site> findSites(FunctionAnalyses& analyses, double calls,
                            const std::function<bool(const Instruction&)>& isWanted);

/// Emits the strategy, and gives what the problem wants at the problem's width.
Answer solve(const Problem& problem, const Strategy& strategy, Emitter& emitter, Value* a,
             Value* b);

/// Replaces the site's instructions with the strategy's code.
void lowerSite(const Site& site, const Strategy& strategy, Library& library);

} // namespace brisk
