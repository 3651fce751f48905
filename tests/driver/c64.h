/// A C64 whose ROM routines all return at once.
#pragma once

#include "backend/core/core.h"

#include <string_view>

namespace brisk::test {

/// Loads the PRG file and calls it as BASIC's SYS would. False if it has not returned in time.
bool runOnC64(Core& core, std::string_view image, std::uint64_t cycleLimit);

} // namespace brisk::test
