#include "analysis/attributes/values/exposure.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/calls/contexts.h"
#include "analysis/attributes/program.h"
#include "analysis/dominators.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace brisk::facts {

namespace {

std::string describeFields(const BitSet& numbers, const Program& program) {
  std::vector<std::string> names;
  for (const unsigned number : numbers.members())
    names.push_back(describe(program.fields->numbered(number)));
  return fmt::format("{}", fmt::join(names, ", "));
}

/// At a scalar field.
struct InitialValueRead : Deduction<Possibility> {
  static constexpr std::string_view name = "initial value read";
  using Deduction::Deduction;
};

/// At a function: the fields that are live on entry even if none is on return.
struct Exposed : Deduction<BitSet> {
  static constexpr std::string_view name = "reads before writing";
  using Deduction::Deduction;

  void update(Solver& solver) override {
    const auto& function = position().as<Function>();
    weaken(solver, visitLiveness(solver, function, {}));
    if (hasForeignEntry(solver, function))
      for (const unsigned number : assumed().members())
        solver.tell<InitialValueRead>(solver.program().fields->numbered(number).position(), {true});
  }
  [[nodiscard]] std::string describe(const Program& program) const override {
    return describeFields(assumed(), program);
  }
};

/// At a function: the fields that are live on entry if all are on return.
struct Surviving : Deduction<BitSet> {
  static constexpr std::string_view name = "may leave unwritten";
  using Deduction::Deduction;

  void update(Solver& solver) override {
    weaken(solver, visitLiveness(solver, position().as<Function>(), BitSet::worst()));
  }
};

/// At a function: its callers tell it.
struct LiveAtExit : Deduction<BitSet> {
  static constexpr std::string_view name = "live at exit";
  using Deduction::Deduction;

  void update(Solver& solver) override {
    const auto& function = position().as<Function>();
    const CallGraph& graph = *solver.program().calls;
    if (isMain(function) && !isAddressTaken(function))
      for (const Function* handler : graph.exitHandlers())
        weaken(solver, solver.ask<Exposed>(Position::function(*handler)));
    else if (hasForeignEntry(solver, function))
      weaken(solver, BitSet::worst());

    const BitSet atExit = assumed();
    visitLiveness(solver, function, atExit, [&](const Instruction& call, const BitSet& after) {
      if (call.op() == Op::Call)
        for (const Function* callee : graph.targetsOf(call).entered)
          solver.tell<LiveAtExit>(Position::function(*callee), after);
    });
  }
};

void stepBackOverCall(Solver& solver, const Instruction& call, BitSet& live) {
  const std::vector<Function*> callees = solver.program().calls->transparentCallees(call);
  BitSet surviving = callees.empty() ? BitSet::worst() : BitSet{};
  for (const Function* callee : callees)
    surviving.join(solver.ask<Surviving>(Position::function(*callee)));
  live.intersect(surviving);
  live.join(exposedBy(solver, call));
}

void stepBack(Solver& solver, const Instruction& instruction, BitSet& live) {
  const Fields& fields = *solver.program().fields;
  if (const Field* named = fields.scalarNamedBy(instruction)) {
    live.set(named->number, instruction.op() == Op::Load);
    return;
  }
  if (instruction.op() == Op::Call)
    stepBackOverCall(solver, instruction, live);
  for (const Access& access : accessesOf(instruction))
    if (access.reads)
      for (const FieldUses::Use& use : fields.readBy(access).uses)
        if (use.field->isScalar)
          live.set(use.field->number);
}

} // namespace

void solveExposure(Solver& solver) {
  for (const Function* function : solver.program().calls->bottomUp()) {
    solver.seed<Surviving>(Position::function(*function));
    solver.seed<Exposed>(Position::function(*function));
  }
  for (unsigned number = 0; number < solver.program().fields->count(); ++number)
    if (const Field& field = solver.program().fields->numbered(number); field.isScalar)
      solver.seed<InitialValueRead>(field.position());
  solver.solve();
}

void solveLiveAtExit(Solver& solver) {
  solveExposure(solver);
  const std::vector<Function*>& functions = solver.program().calls->bottomUp();
  std::ranges::for_each(std::views::reverse(functions), [&](const Function* function) {
    solver.seed<LiveAtExit>(Position::function(*function));
  });
  solver.solve();
}

bool isInitialValueRead(const Solver& solver, const Field& field) {
  return solver.settled<InitialValueRead>(field.position()).isPossible;
}

const BitSet& liveAtExit(const Solver& solver, const Function& function) {
  return solver.settled<LiveAtExit>(Position::function(function));
}

BitSet exposedBy(Solver& solver, const Instruction& call) {
  const CallGraph& graph = *solver.program().calls;
  CallTargets targets = graph.targetsOf(call);
  // What unknown code calls back reads no private variable that anything writes.
  if (targets.mayExit)
    targets.entered.append_range(graph.exitHandlers());
  BitSet exposed;
  for (const Function* callee : targets.entered)
    exposed.join(solver.ask<Exposed>(Position::function(*callee)));
  return exposed;
}

BitSet visitLiveness(Solver& solver, const Function& function, const BitSet& atExit,
                     const LivenessVisitor& visit) {
  const Dominators dominators(function);
  std::vector<BitSet> liveIn(function.blockCount());
  const auto sweep = [&](const LivenessVisitor& each) {
    bool mustRepeat = false;
    SideTable<Block, char> isAwaited;
    for (const Block* block : std::views::reverse(dominators.order())) {
      BitSet live = block->last()->op() == Op::Return ? atExit : BitSet{};
      for (const Block* successor : block->successors()) {
        live.join(liveIn[successor->id()]);
        isAwaited[successor] = 1;
      }
      for (const Instruction* at = block->last(); at != nullptr; at = at->previous()) {
        if (mayLeaveFunction(*at))
          live.join(atExit);
        if (each)
          each(*at, live);
        stepBack(solver, *at, live);
      }
      mustRepeat |= liveIn[block->id()].join(live) && isAwaited[block] != 0;
    }
    return mustRepeat;
  };
  while (sweep({})) {
  }
  if (visit)
    sweep(visit);
  return liveIn[function.entry()->id()];
}

} // namespace brisk::facts
