#include "analysis/attributes/print.h"

#include "analysis/attributes/calls/termination.h"
#include "analysis/attributes/values/execution.h"
#include "analysis/attributes/values/exposure.h"
#include "analysis/attributes/values/liveness.h"
#include "analysis/attributes/values/wanted_bytes.h"

namespace brisk {

namespace {

const facts::Solver& solveAll(ProgramFacts& facts) {
  facts::Solver& solver = facts.solver();
  facts::solveValues(solver);
  facts::solveLiveAtExit(solver);
  for (const Function* function : facts.bottomUp())
    solver.seed<facts::MayNotReturn>(facts::Position::function(*function));
  facts::solveLiveness(solver);
  facts::solveWantedBytes(solver);
  return solver;
}

} // namespace

std::string printAttributes(ProgramFacts& facts) { return solveAll(facts).print(); }

std::string printAttributeGraph(ProgramFacts& facts) { return solveAll(facts).printGraph(); }

} // namespace brisk
