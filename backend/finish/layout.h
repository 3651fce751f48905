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
  /// After a branch, the opposite one is as good as a jump, and shorter.
  bool jumpsByBranch = false;

  [[nodiscard]] int exitSize() const;
};

/// The reachable blocks, entry first. `sizes` are those of their code, in bytes.
std::vector<PlacedBlock> layOut(const MachineFunction& function, const std::vector<int>& sizes,
                                double bytePrice);

} // namespace brisk::codegen
