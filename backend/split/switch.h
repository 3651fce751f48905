/// Lowers a switch a byte at a time, from the top, to chains, trees and jump tables by cost.
#pragma once

#include "backend/bytes/words.h"

namespace brisk::codegen {

struct SwitchPrices {
  double byte;
  double dispatchCycles; ///< Of a jump through a table, with its test of the range.
};

struct SwitchCase {
  Bytes value;
  Way way;
};

/// Ends the builder's block. With no `otherwise`, the value is sure to match a case.
void lowerSwitch(ByteBuilder& builder, Bytes value, const std::vector<SwitchCase>& cases,
                 std::optional<Way> otherwise, const SwitchPrices& prices);

} // namespace brisk::codegen
