#include "analysis/attributes/calls/termination.h"

#include "analysis/attributes/calls/library.h"
#include "analysis/attributes/program.h"
#include "analysis/scev/evolution.h"
#include "ir/control_flow.h"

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

template <class Get>
bool neverReturns(const Solver& solver, const Instruction& call, Get mayReturn) {
  const auto* named = call.callee()->as<Function>();
  if (named != nullptr && !named->isDefined())
    return named->has(Trait::NoReturn);
  const std::vector<Function*> callees = solver.program().calls->transparentCallees(call);
  return !callees.empty() && std::ranges::none_of(callees, [&](const Function* callee) {
    return mayReturn(Position::function(*callee)).isPossible;
  });
}

/// At a function: whether some way to a return passes only calls that may return.
struct MayReturn : Deduction<Possibility> {
  static constexpr std::string_view name = "never returns";
  using Deduction::Deduction;

  void update(Solver& solver) override {
    const auto ask = [&](const Position& callee) { return solver.ask<MayReturn>(callee); };
    if (assumed().isPossible)
      return;
    const auto& function = position().as<Function>();
    Graph graph = controlFlowOf(function);
    std::vector<char> returns(function.blockCount());
    for (const Block* block : function.blocks())
      returns[block->id()] = block->last()->op() == Op::Return ? 1 : 0;
    for (const Instruction* call : solver.program().callsIn[&function]) {
      if (neverReturns(solver, *call, ask)) {
        graph[call->block()->id()] = {};
        returns[call->block()->id()] = 0;
      }
    }
    weaken(solver, {std::ranges::any_of(reversePostorder(graph),
                                        [&](unsigned block) { return returns[block] != 0; })});
  }

  [[nodiscard]] std::string describe(const Program& /*program*/) const override {
    return assumed().isPossible ? "" : "yes";
  }
};

} // namespace

void MayNotReturn::update(Solver& solver) {
  const auto& function = position().as<Function>();
  const auto mayStopThere = [&](const Instruction* call) {
    return !askWillReturn(solver, *call, Dependence::Required);
  };
  weaken(solver, {solver.program().calls->isRecursive(function) ||
                  std::ranges::any_of(solver.program().callsIn[&function], mayStopThere) ||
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

void solveNoReturn(Solver& solver) {
  for (const Function* function : solver.program().calls->bottomUp())
    solver.seed<MayReturn>(Position::function(*function));
  solver.solve();
}

bool neverReturns(const Solver& solver, const Instruction& call) {
  return neverReturns(solver, call,
                      [&](const Position& callee) { return solver.settled<MayReturn>(callee); });
}

} // namespace brisk::facts
