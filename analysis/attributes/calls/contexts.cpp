#include "analysis/attributes/calls/contexts.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/pointers/sharing.h"
#include "analysis/attributes/program.h"

namespace brisk::facts {

void RunsIn::initialise(const Program& program) {
  if (isMain(position().as<Function>()))
    startFrom({Thread::Main});
  if (!program.mayHaveInterrupts)
    know({Thread::Main});
}

std::string RunsIn::describe(const Program& /*program*/) const {
  if (!position().as<Function>().isDefined())
    return {};
  if (assumed().has(Thread::Interrupt))
    return "main program and interrupts";
  return assumed().has(Thread::Main) ? "main program" : "nothing";
}

void ForeignEntry::initialise(const Program& /*program*/) {
  const auto& function = position().as<Function>();
  if (isMain(function))
    startFrom({Entry::Blind});
  if (hasOnlyDirectCalls(function))
    know({});
}

void ForeignEntry::update(Solver& solver) {
  const auto& function = position().as<Function>();
  if (!assumed().has(Entry::Blind) || !function.isDefined())
    return;
  for (const Argument* argument : function.arguments())
    if (argument->type().isPointer())
      solver.tell<PointsTo>(Position::value(*argument), Pointees::outside());
  if (function.valueType().result().isPointer())
    share(solver, solver.ask<PointsTo>(Position::result(function)),
          {"its address is returned to foreign code", function.location});
}

std::string ForeignEntry::describe(const Program& /*program*/) const {
  if (!position().as<Function>().isDefined() || assumed() == State{})
    return {};
  return assumed().has(Entry::Blind) ? "with any arguments" : "from the library";
}

bool hasForeignEntry(const Solver& solver, const Function& function) {
  return solver.settled<ForeignEntry>(Position::function(function)) != ForeignEntry::State{};
}

} // namespace brisk::facts
