/// Which objects are shared: those with a use that the compiler does not see, or cannot order.
#pragma once

#include "analysis/attributes/pointers/points_to.h"

namespace brisk::facts {

/// A boolean lattice that remembers the first reason it was given.
struct SharingCause {
  std::string_view reason; ///< Completes "it is shared because". Empty for a private object.
  SourceLocation where;

  static SharingCause worst() { return {"nothing is known about it"}; }
  [[nodiscard]] bool isShared() const { return !reason.empty(); }
  bool join(const SharingCause& other) { return !isShared() && assign(*this, other); }
  bool operator==(const SharingCause& other) const { return isShared() == other.isShared(); }
};

/// At an object. A shared variable shares all that it points to, and a shared function may be
/// called by any code at any time.
class Sharing : public Deduction<SharingCause> {
public:
  static constexpr std::string_view name = "shared";
  using Deduction::Deduction;

  void initialise(const Program& program) override;
  void update(Solver& solver) override;
  [[nodiscard]] std::string describe(const Program& program) const override;
};

enum class Usage : std::uint8_t { Written, InInterrupt };

/// At a variable. Whatever runs in an interrupt may run in the main program too, so a variable
/// that it touches is shared unless nothing writes it.
class ContextUsage : public Deduction<FlagSet<Usage>> {
public:
  static constexpr std::string_view name = "usage";
  using Deduction::Deduction;

  void update(Solver& solver) override;
  [[nodiscard]] std::string describe(const Program& program) const override;
};

void share(Solver& solver, const Pointees& pointees, const SharingCause& cause);

/// Once that is settled.
bool isShared(const Solver& solver, const Object* object);

} // namespace brisk::facts
