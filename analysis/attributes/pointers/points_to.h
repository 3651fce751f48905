/// What each pointer can address. Getelementptrs and constants need no attribute of their own.
#pragma once

#include "analysis/attributes/framework/solver.h"
#include "analysis/attributes/pointers/accesses.h"
#include "analysis/attributes/pointers/pointees.h"

namespace brisk::facts {

/// At a value, or at a function's result. Calls tell arguments, and returns tell results.
class PointsTo : public Deduction<Pointees> {
public:
  static constexpr std::string_view name = "points to";
  using Deduction::Deduction;

  void update(Solver& solver) override;
  [[nodiscard]] std::string describe(const Program& program) const override;
};

/// For use in an update.
Pointees askPointees(Solver& solver, const Value* pointer, Purpose purpose = Purpose::Value);
/// For use after solving. It copes with pointers that are newer than the solution.
Pointees settledPointees(const Solver& solver, const Value* pointer,
                         Purpose purpose = Purpose::Value);

/// Where an access may start.
Pointees askStarts(Solver& solver, const Access& access);
Pointees settledStarts(const Solver& solver, const Access& access);

} // namespace brisk::facts
