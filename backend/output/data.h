/// Writes a variable in its segment.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

void writeVariable(Listing& listing, const Variable& variable);

} // namespace brisk::codegen
