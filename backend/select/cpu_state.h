/// What the search knows of the processor at one point.
///
/// Every live value is a constant, is at its home, or is marked unsaved in a register or the
/// carry. Overwriting the last unsaved copy stores it first, so spills have their exact price.
#pragma once

#include "backend/bytes/byte_ir.h"

#include <algorithm>

namespace brisk::codegen {

struct CpuState {
  std::array<NodeId, 3> held{noNode, noNode, noNode};
  NodeId carry = noNode;
  NodeId flags = noNode;  ///< The value that N and Z describe.
  cpu::Parts unsaved = 0; ///< The places whose value is not at its home.

  bool operator==(const CpuState&) const = default;

  [[nodiscard]] bool isUnsavedIn(Register reg) const { return (unsaved & partOf(reg)) != 0; }
  [[nodiscard]] bool isCarryUnsaved() const { return (unsaved & cpu::carry) != 0; }
  [[nodiscard]] bool isUnsaved(NodeId value) const {
    return (held[A] == value && isUnsavedIn(A)) || (held[X] == value && isUnsavedIn(X)) ||
           (held[Y] == value && isUnsavedIn(Y));
  }
  void hold(Register reg, NodeId value, bool isUnsaved) {
    held[reg] = value;
    unsaved = isUnsaved ? unsaved | partOf(reg) : unsaved & ~partOf(reg);
  }
  void holdCarry(NodeId value, bool isUnsaved) {
    carry = value;
    unsaved = isUnsaved ? unsaved | cpu::carry : unsaved & ~cpu::carry;
  }
};

/// Adds the state if it is new.
inline unsigned indexIn(std::vector<CpuState>& states, const CpuState& state) {
  const auto found = std::ranges::find(states, state);
  if (found != states.end())
    return found - states.begin();
  states.push_back(state);
  return states.size() - 1;
}

/// In the carry: the outcome of the block's closing comparison, which each edge then knows.
inline constexpr NodeId comparisonCarry = undefinedByte;

struct Price {
  float cycles = 0;
  float bytes = 0;
};

/// Weighs cycles against bytes for code that runs so often.
struct Tariff {
  double frequency;
  double bytePrice;

  [[nodiscard]] double of(Price price) const {
    return frequency * price.cycles + bytePrice * price.bytes;
  }
  /// The cost of one load or store in zero page, by which the search measures its margins.
  [[nodiscard]] double unit() const { return of({3, 2}); }
};

} // namespace brisk::codegen
