/// Turns runs of instructions that recur, anywhere in one segment, into subroutines.
///
/// It comes after memory is placed, so runs that name different slots at one address are alike.
#pragma once

#include "backend/finish/overlay.h"

namespace brisk::codegen {

/// Fills `Program::sharedRuns`.
void outlineRepeats(Program& program, const ZeroPagePlan& zeroPage, const Overlay& overlay);

} // namespace brisk::codegen
