/// Which functions are sure to return, and which are sure not to.
#pragma once

#include "analysis/attributes/framework/solver.h"

namespace brisk::facts {

/// At a function. It will return when it does not recurse, each of its loops has a bound on its
/// trips, and all that it calls will return.
class MayNotReturn : public Deduction<Possibility> {
public:
  static constexpr std::string_view name = "will return";
  using Deduction::Deduction;

  void update(Solver& solver) override;
  [[nodiscard]] std::string describe(const Program& /*program*/) const override {
    return assumed().isPossible ? "" : "yes";
  }
};

/// For use in an update.
bool askWillReturn(Solver& solver, const Instruction& call, Dependence dependence);

void solveNoReturn(Solver& solver);
/// Once that is settled.
bool neverReturns(const Solver& solver, const Instruction& call);

} // namespace brisk::facts
