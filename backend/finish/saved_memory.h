/// Decides how much memory each way into the stacked region saves.
#pragma once

#include "backend/finish/overlay.h"

namespace brisk::codegen {

/// Grows each layout to what its function has turned out to need. False if all were large enough.
bool growLayouts(const Program& program, const ZeroPagePlan& zeroPage, const Overlay& overlay,
                 SideTable<Global, StackLayout>& layouts);

} // namespace brisk::codegen
