/// The pointers that memory can hold, by object and offset.
///
/// Integers are followed only as far as they can meet a pointer: reading a pointer's bytes as an
/// integer shares what it addresses, and reading an integer's bytes as a pointer makes an address
/// that may be anywhere in shared memory. Zeros read as null.
#pragma once

#include "analysis/attributes/pointers/points_to.h"

namespace brisk::facts {

/// What may have been written to each part of an object.
template <Lattice L>
struct Cells {
  std::map<Footprint, L> cells;

  static Cells worst() { return {{{Footprint{{}, anySize}, L::worst()}}}; }
  bool join(const Cells& other) {
    bool changed = false;
    for (const auto& [footprint, content] : other.cells)
      changed |= cells[footprint].join(content);
    return changed;
  }
  bool operator==(const Cells&) const = default;
};

/// At an object. It starts from the initialiser, and writes tell it the rest.
class HeldPointers : public Deduction<Cells<Pointees>> {
public:
  static constexpr std::string_view name = "holds pointers";
  using Deduction::Deduction;

  void initialise(const Program& program) override;
  [[nodiscard]] std::string describe(const Program& program) const override;
};

/// The same for integers other than zero.
class HeldIntegers : public Deduction<Cells<Possibility>> {
public:
  static constexpr std::string_view name = "holds integers";
  using Deduction::Deduction;

  void initialise(const Program& program) override;
};

/// The pointer that a load from `starts` can see.
Pointees loadPointer(Solver& solver, const Pointees& starts);
/// Tells objects what the access writes to them, and shares the pointers that it gives away.
void applyAccess(Solver& solver, const Access& access, const Pointees& starts);

} // namespace brisk::facts
