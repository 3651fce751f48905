/// Copies that leave every constraint on homes satisfiable. Coalescing removes most again.
#pragma once

#include "backend/bytes/byte_ir.h"
#include "backend/thrift.h"

namespace brisk::codegen {

/// Gives each access through a pointer a pair of copies, which alone need adjacent homes in zero
/// page. They are made where that runs least often. Comes before scheduling.
void copyPointers(ByteFunction& function, PointerThrift thrift);

/// Copies each phi's inputs and result, so that it can share one home with all its inputs.
/// Returns the blocks that it had to put on edges.
std::vector<BlockId> isolatePhis(ByteFunction& function);

/// Removes those of the blocks that coalescing has left empty.
void rejoinEdges(ByteFunction& function, const std::vector<BlockId>& edgeBlocks);

} // namespace brisk::codegen
