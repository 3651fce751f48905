/// Places the arrays that start out empty so that indexing them crosses no page.
///
/// A linker config may allow no alignment, so they share one block of BSS with a page to spare,
/// and the linker works out where its first whole page starts.
#pragma once

#include "backend/finish/zero_page.h"

namespace brisk::codegen {

/// Sets `Symbol::pageOffset` and `Program::pagedSize`, within the target's spare RAM.
void placeArraysInPages(Program& program, const ZeroPagePlan& zeroPage);

} // namespace brisk::codegen
