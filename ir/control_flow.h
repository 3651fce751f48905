/// A function seen as a plain graph.
#pragma once

#include "ir/function.h"
#include "ir/graph.h"

namespace brisk {

/// The function's control flow, with block ids as nodes.
Graph controlFlowOf(const Function& function);

} // namespace brisk
