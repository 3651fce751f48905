/// Pointers that can each address the same objects, but never at the same time: the source and
/// destination of a copy that is called both ways round, or two buffers that a loop swaps.
#pragma once

#include "analysis/attributes/pointers/points_to.h"

namespace brisk::facts {

/// At a pointer argument: the later arguments that may address the same object in one call.
class CoincidesWith : public Deduction<BitSet> {
public:
  static constexpr std::string_view name = "no alias";
  using Deduction::Deduction;

  void update(Solver& solver) override;
  [[nodiscard]] std::string describe(const Program& program) const override;
};

void seedNoAlias(Solver& solver, const Function& function);

/// Once solved: whether two pointers of one function address different objects, because they
/// derive from two arguments, or from two phis of one block, that do.
bool areKeptApart(const Solver& solver, const Value* a, const Value* b);

} // namespace brisk::facts
