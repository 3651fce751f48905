/// Who can run each function.
#pragma once

#include "analysis/attributes/framework/solver.h"

namespace brisk::facts {

enum class Thread : std::uint8_t { Main, Interrupt };

/// At a function: callers tell it theirs. One that runs in neither is dead.
class RunsIn : public Deduction<FlagSet<Thread>> {
public:
  static constexpr std::string_view name = "runs in";
  using Deduction::Deduction;

  void initialise(const Program& program) override;
  [[nodiscard]] std::string describe(const Program& program) const override;
};

enum class Entry : std::uint8_t {
  Library, ///< The library calls it back, with pointers that the analysis follows.
  Blind,   ///< It is called with anything, and what it returns may go anywhere.
};

/// At a function: how it is entered other than by a call that fits its type.
class ForeignEntry : public Deduction<FlagSet<Entry>> {
public:
  static constexpr std::string_view name = "foreign entry";
  using Deduction::Deduction;

  void initialise(const Program& program) override;
  void update(Solver& solver) override;
  [[nodiscard]] std::string describe(const Program& program) const override;
};

/// Once that is settled.
bool hasForeignEntry(const Solver& solver, const Function& function);

} // namespace brisk::facts
