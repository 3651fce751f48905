/// The memory that a function or a call may read and write.
#pragma once

#include "analysis/attributes/pointers/points_to.h"

namespace brisk::facts {

struct Region {
  BitSet objects;   ///< Private ones, by number.
  BitSet arguments; ///< Whatever these arguments of the function address.
  bool hasShared = false;
  bool isEverything = false;

  [[nodiscard]] bool isEmpty() const { return *this == Region{}; }
  bool join(const Region& other);
  bool operator==(const Region&) const = default;
};

/// Input, output and delays count as writes to shared memory. Reading a constant and using the
/// function's own allocas count as nothing.
struct Effects {
  Region reads, writes;

  static Effects worst() { return {{{}, {}, true, true}, {{}, {}, true, true}}; }
  bool join(const Effects& other);
  bool operator==(const Effects&) const = default;
};

/// At a function; or at a call, where it names objects only.
class MemoryEffects : public Deduction<Effects> {
public:
  static constexpr std::string_view name = "memory";
  using Deduction::Deduction;

  void update(Solver& solver) override;
  [[nodiscard]] std::string describe(const Program& program) const override;
};

/// Whether the access touches only memory that may be cached, moved or dropped.
bool isPrivateAccess(const Solver& solver, const Access& access);
/// Whether a region that names no arguments includes anything that a pointer can address.
bool touches(const Solver& solver, const Region& region, const Pointees& pointees);

} // namespace brisk::facts
