/// The compiler's version, which CMake supplies.
#pragma once

#include <string_view>

namespace brisk {

inline constexpr std::string_view version = BRISK65_VERSION;

} // namespace brisk
