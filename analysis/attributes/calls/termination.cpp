#include "analysis/attributes/calls/termination.h"

#include "analysis/attributes/calls/library.h"
#include "analysis/attributes/program.h"
#include "analysis/scev/evolution.h"

namespace brisk::facts {

namespace {

/// A cycle with several entries has no trip count.
bool hasUnboundedCycle(const Function& function) {
  const Dominators dominators(function);
  SideTable<Block, char> isPassed;
  for (const Block* block : dominators.order()) {
    isPassed[block] = 1;
    for (const Block* successor : block->successors())
      if (isPassed[successor] != 0 && !dominators.dominates(successor, block))
        return true;
  }
  const Loops loops(dominators);
  scev::Evolution evolution(dominators, loops);
  return std::ranges::any_of(loops.all(),
                             [&](const Loop& loop) { return !evolution.tripCount(loop).exact; });
}

} // namespace

void MayNotReturn::update(Solver& solver) {
  const auto& function = position().as<Function>();
  const auto mayStopThere = [&](const Instruction* instruction) {
    return instruction->op() == Op::Call &&
           !askWillReturn(solver, *instruction, Dependence::Required);
  };
  weaken(solver, {solver.program().calls->isRecursive(function) ||
                  std::ranges::any_of(function.instructions(), mayStopThere) ||
                  hasUnboundedCycle(function)});
}

bool askWillReturn(Solver& solver, const Instruction& call, Dependence dependence) {
  if (const LibraryFunction* library = libraryCallee(call))
    return library->behaviour == Behaviour::Pure && !library->argument(call, Role::Callback);
  const std::vector<Function*> callees = solver.program().calls->transparentCallees(call);
  return !callees.empty() && std::ranges::none_of(callees, [&](const Function* callee) {
    return solver.ask<MayNotReturn>(Position::function(*callee), dependence).isPossible;
  });
}

} // namespace brisk::facts
