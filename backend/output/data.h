/// Writes a variable in its segment.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

void writeVariable(Listing& listing, const Variable& variable, const Crossings& crossings);

} // namespace brisk::codegen
