/// Keeps indexed reads from crossing a page.
///
/// A linker config may allow no alignment. So the arrays that start out empty share one block of
/// BSS with a page to spare, and the linker works out where its first whole page starts. Other
/// arrays are moved by gaps.
#pragma once

#include "backend/finish/zero_page.h"

namespace brisk::codegen {

/// Sets `Symbol::pageOffset` and `Program::pagedSize`, within the target's spare RAM.
void placeArraysInPages(Program& program, const ZeroPagePlan& zeroPage);

std::map<const Global*, Crossings> crossingsOfArrays(const Program& program);

} // namespace brisk::codegen
