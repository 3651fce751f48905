/// Decides how many scratch bytes each way into the stacked region saves, and where.
#pragma once

#include "backend/finish/zero_page.h"

namespace brisk::codegen {

/// Grows each layout to hold the scratch bytes that its function uses. False if all were large
/// enough.
bool growLayouts(const Program& program, const ZeroPagePlan& zeroPage,
                 SideTable<Global, StackLayout>& layouts);

} // namespace brisk::codegen
