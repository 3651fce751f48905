/// Places the arrays that start out empty so that indexing them crosses no page.
///
/// A linker config may allow no alignment, so they share one block of BSS with a page to spare,
/// whose first whole page the linker works out. An array longer than a page starts on one, and then
/// the low byte of its address is a known number.
#pragma once

#include "backend/program.h"

namespace brisk::codegen {

/// Sets `Symbol::pageOffset` and `Program::pagedSize`, within the target's spare RAM.
void placeArraysInPages(Program& program);

} // namespace brisk::codegen
