#include "driver/cc65/zero_page_set.h"

#include "driver/error.h"
#include "driver/words.h"

namespace brisk {

ZeroPageSet parseZeroPageSet(std::string_view text) {
  ZeroPageSet set;
  for (const std::string& range : split(text, ",")) {
    const auto dash = range.find('-');
    const auto first = parseNumber(range.substr(0, dash));
    const auto last = dash == std::string::npos ? first : parseNumber(range.substr(dash + 1));
    if (!first || !last || *first > *last || *last >= zeroPageSize)
      throw DriverError("'{}' is not a range in zero page, such as 0x1C-0x8F", range);
    for (long address = *first; address <= *last; ++address)
      set.set(address);
  }
  return set;
}

} // namespace brisk
