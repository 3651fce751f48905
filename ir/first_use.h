/// Where a message about a missing definition points.
#pragma once

#include "ir/global.h"

namespace brisk {

/// Where the global is first used, or else declared.
SourceLocation firstUse(const Global& global);

} // namespace brisk
