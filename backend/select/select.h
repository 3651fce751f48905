/// Chooses a function's instructions and registers.
///
/// A contract is a state that a block may assume on entry. Each block is searched under several:
/// seeds, and the best states that its predecessors end in. One contract and one exit state are
/// then picked for every block at once, with the true cost of the repairs on the edges.
#pragma once

#include "backend/homes/liveness.h"
#include "backend/select/cpu_state.h"

namespace brisk::codegen {

struct Selection {
  std::vector<MachineBlock> blocks;
  CpuState entry; ///< Which parameters arrive in registers.
};

/// May reorder the nodes of a block, which puts the positions in `liveness` out of date.
Selection selectInstructions(const Program& program, ByteFunction& function, const Frame& frame,
                             const Liveness& liveness);

} // namespace brisk::codegen
