#include "backend/runtime/squares.h"

namespace brisk {

std::vector<std::uint8_t> runtimeTable(std::string_view name) {
  const unsigned shift = name == "squares_high" ? 8 : 0;
  std::vector<std::uint8_t> bytes;
  // Starting at -1 lets a routine add its operands with the carry set.
  for (std::int64_t n = -1; n <= 2 * 255; ++n)
    bytes.push_back(quarterSquare(n) >> shift);
  return bytes;
}

} // namespace brisk
