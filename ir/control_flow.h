/// Where a function's control goes.
#pragma once

#include "ir/function.h"
#include "ir/graph.h"

namespace brisk {

/// The function's control flow, with block ids as nodes.
Graph controlFlowOf(const Function& function);

/// Where a branch or switch goes when its operand is `value`.
Block* targetFor(const Instruction& terminator, const Number& value);

} // namespace brisk
