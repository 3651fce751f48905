/// Which operations of a block may change places, now that every value has a home.
#pragma once

#include "backend/homes/memory_order.h"

namespace brisk::codegen {

/// How far one operation may move ahead of the others.
inline constexpr unsigned orderWindow = 16;

/// A node with those that are attached to it.
struct Operation {
  std::span<const NodeId> nodes;
  unsigned follows = 0; ///< Bit i says that it must come after the operation i + 1 places back.
};

std::vector<Operation> operationsOf(const ByteFunction& function, const ByteBlock& block,
                                    const Program& program, const MemoryOrder& memory);

} // namespace brisk::codegen
