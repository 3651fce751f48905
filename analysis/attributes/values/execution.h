/// Runs each function on ranges and sets of constants instead of values.
///
/// A function is taken to be dead until a call in reached code enters it, and never to return
/// until its own reached code does. So a constant can keep a block dead that keeps it constant.
#pragma once

#include "analysis/attributes/values/contents.h"

namespace brisk::facts {

/// At a function's result.
class MayReturn : public Deduction<Possibility> {
public:
  static constexpr std::string_view name = "returns";
  using Deduction::Deduction;

  [[nodiscard]] std::string describe(const Program& /*program*/) const override {
    return assumed().isPossible ? "" : "never";
  }
};

void solveValues(Solver& solver);

/// The positions that an argument, a load or a call takes its value from. None when it may be
/// anything.
std::vector<Position> sourcesOf(const Solver& solver, const Value& value);

/// Once solved. The first two are for arguments, loads and calls.
Range settledRange(const Solver& solver, const Value& value);
Constants settledConstants(const Solver& solver, const Value& value);
bool neverReturns(const Solver& solver, const Instruction& call);

} // namespace brisk::facts
