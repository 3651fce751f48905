/// Orders a function's blocks, and gives each branch the shortest form that reaches its target.
#pragma once

#include "backend/machine.h"

namespace brisk::codegen {

/// A block in its place. It ends with a branch to `taken`, then a jump to `jump`; either may be
/// absent.
struct PlacedBlock {
  unsigned block;
  Mnemonic branch = Mnemonic::Bne;
  unsigned taken = noNode;
  unsigned jump = noNode;
  bool isLong = false; ///< The opposite branch goes round a jump.
  /// After a branch, the opposite one is as good as a jump, and shorter. So is `bra`.
  bool jumpsByBranch = false;
  /// A block whose own jump to `taken` is within reach, so that the branch goes by way of that.
  unsigned relay = noNode;
  bool isRelay = false;

  /// Where its `jmp` goes, if it has just one.
  [[nodiscard]] unsigned farTarget() const;

  [[nodiscard]] int exitSize() const;
};

/// The reachable blocks, entry first. `sizes` are those of their code, in bytes.
std::vector<PlacedBlock> layOut(const MachineFunction& function, const std::vector<int>& sizes,
                                double bytePrice, bool hasBra);

} // namespace brisk::codegen
