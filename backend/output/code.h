/// Writes a function's blocks, with each branch in the shortest form that reaches its target.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

/// Returns what its branches lose where they cross a page.
Crossings writeCode(Listing& listing, const MachineFunction& function, const Program& program);

} // namespace brisk::codegen
