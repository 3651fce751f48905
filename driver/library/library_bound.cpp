#include "driver/library/library_bound.h"

#include "analysis/loops.h"
#include "driver/link/resumable.h"

#include <algorithm>

namespace brisk {

bool isBoundByLibrary(const Module& module, const Toolchain& toolchain) {
  const auto callsLibrary = [&](const Instruction* call) {
    const Function* callee = call->directCallee();
    return callee != nullptr && !callee->isDefined() && callee->assembly.empty() &&
           !mayBeProjectsRoutine(*callee, toolchain);
  };
  return std::ranges::all_of(module.definedFunctions(), [&](const Function* function) {
    const Dominators dominators(*function);
    const auto callsInEveryRound = [&](const Loop& loop) {
      return std::ranges::any_of(instructionsOf(loop), [&](const Instruction* call) {
        const auto comesAfter = [&](const Block* from) {
          return !loop.contains(from) || dominators.dominates(call->block(), from);
        };
        return call->directCallee() != nullptr &&
               (call->directCallee()->isDefined() || callsLibrary(call)) &&
               std::ranges::all_of(loop.header()->predecessors(), comesAfter);
      });
    };
    return std::ranges::any_of(function->instructions(), callsLibrary) &&
           std::ranges::all_of(Loops(dominators).all(), callsInEveryRound);
  });
}

} // namespace brisk
