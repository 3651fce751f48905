/// A terminator's recipe only sets the flags. This gives its block the branches that test them.
#pragma once

#include "backend/bytes/byte_ir.h"

namespace brisk::codegen {

/// `targets` stand in for the block's own, since some edges have a block for their repairs. A
/// comparison with three ways out adds a block.
void connectExit(std::vector<MachineBlock>& blocks, const ByteFunction& function, BlockId id,
                 const std::vector<unsigned>& targets);

} // namespace brisk::codegen
