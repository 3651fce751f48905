/// The routines with which the ways into the stacked region save the scratch bytes that they use.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

/// The counts of bytes that some function saves by them.
std::set<unsigned> savedCounts(const Program& program);
void writeSavingRoutines(Listing& listing, const Program& program);

} // namespace brisk::codegen
