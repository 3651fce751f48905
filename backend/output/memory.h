/// The memory that the back end has laid out itself: frames, and variables that it has moved.
#pragma once

#include "backend/output/listing.h"

namespace brisk::codegen {

/// Reserves the memory, and gives each slot and moved variable its label.
void writeMemory(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
                 const Overlay& overlay);

/// Code for the start of `main`, since no start-up code clears or fills zero page.
void writeFirstValues(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage);

} // namespace brisk::codegen
