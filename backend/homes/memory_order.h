/// Which byte operations touch the same memory.
#pragma once

#include "analysis/alias.h"
#include "backend/bytes/byte_ir.h"

namespace brisk::codegen {

class MemoryOrder {
public:
  MemoryOrder(const Program& program, const ByteFunction& function)
      : program_(program), function_(function), aliases_(program.facts) {}

  /// Whether an access or a call may touch the byte that `access` does. `isSameRun` says that no
  /// value which their addresses share changes between the two.
  [[nodiscard]] bool mayTouch(const Node& node, const Node& access, bool isSameRun) const;
  [[nodiscard]] bool mayWrite(const Node& node, const Node& access, bool isSameRun) const;
  /// Whether two accesses of one block must stay in their order.
  [[nodiscard]] bool mustKeepOrder(const Node& a, const Node& b) const;
  [[nodiscard]] static bool haveSameAddress(const Node& a, const Node& b);

private:
  [[nodiscard]] bool mayOverlap(const Node& a, const Node& b, bool isSameRun) const;
  [[nodiscard]] bool callMayTouch(const Node& call, const Node& access, bool countsReads) const;

  const Program& program_;
  const ByteFunction& function_;
  Aliases aliases_;
};

} // namespace brisk::codegen
