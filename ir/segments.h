/// cc65's standard segments only choose a place. Any other may be a bank or a table that hardware
/// reads, so what the user puts there stays there, and data keeps its order and size.
#pragma once

#include <string_view>

namespace brisk {

constexpr bool isNamedSegment(std::string_view segment) {
  return !segment.empty() && segment != "CODE" && segment != "RODATA" && segment != "DATA" &&
         segment != "BSS" && segment != "ZEROPAGE";
}

} // namespace brisk
