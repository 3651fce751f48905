/// Orders each block for a machine with one accumulator and one carry.
#pragma once

#include "backend/homes/memory_order.h"

namespace brisk::codegen {

/// Puts a consumer straight after its producer, keeps carry chains whole, makes each load just
/// before its use, and steps a variable only once its old value is done with. Nothing crosses a
/// call.
void schedule(ByteFunction& function, const MemoryOrder& memory);

/// Whether the node adds a small constant, as a few `iny` or `dey` would, and how much.
std::optional<int> smallStepOf(const Node& node);

} // namespace brisk::codegen
