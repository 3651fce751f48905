/// `low + (high - low) / 2`, the way that a binary search avoids overflow. The ranges of its parts
/// do not show that it lies between the two.
#pragma once

#include "ir/instruction.h"

#include <functional>
#include <optional>

namespace brisk {

struct Ends {
  Value* low;
  Value* high;
};

/// The ends, if `sum` has that form and equals their unsigned sum, halved.
std::optional<Ends> endsAround(const Instruction& sum,
                               const std::function<bool(const Value*)>& isNonNegative);

} // namespace brisk
