/// The routines with which the ways into the stacked region save the memory that they use.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

/// By area, the counts of bytes that some function saves.
std::map<unsigned, std::set<unsigned>> savedCounts(const Program& program);
void writeSavingRoutines(Listing& listing, const Program& program);

} // namespace brisk::codegen
