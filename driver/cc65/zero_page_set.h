/// Sets of addresses in zero page.
#pragma once

#include <bitset>
#include <string_view>

namespace brisk {

inline constexpr unsigned zeroPageSize = 256;
using ZeroPageSet = std::bitset<zeroPageSize>;

/// Reads a list such as `$02,0x1C-0x8F`. Throws a `DriverError` when it is not one.
ZeroPageSet parseZeroPageSet(std::string_view text);

} // namespace brisk
