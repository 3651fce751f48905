/// States worth trying where no predecessor suggests them. A forward search sees no reason to load
/// an index before its loop, so the loop's busiest values are proposed for the registers.
#pragma once

#include "backend/homes/liveness.h"
#include "backend/select/cpu_state.h"

namespace brisk::codegen {

/// `breadth` is how many values to try in each index register.
std::vector<CpuState> loopSeeds(const ByteFunction& function, const Liveness& liveness,
                                const NaturalLoop& loop, unsigned breadth);

/// The ways in which the parameters might arrive. There is only one for cc65's convention.
std::vector<CpuState> entrySeeds(const ByteFunction& function, const Liveness& liveness,
                                 unsigned breadth);

/// For each block, sorted, the constants that it or its loop would like to find in a register.
std::vector<std::vector<NodeId>> wishedConstants(const ByteFunction& function,
                                                 const LoopForest& loops);

} // namespace brisk::codegen
