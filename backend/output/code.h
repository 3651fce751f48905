/// Writes a function's blocks, with each branch in the shortest form that reaches its target.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

void writeCode(Listing& listing, const MachineFunction& function, const Program& program);

} // namespace brisk::codegen
