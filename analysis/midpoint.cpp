#include "analysis/midpoint.h"

#include "ir/constant.h"

#include <algorithm>

namespace brisk {

namespace {

/// The subtraction in `(a - b) / 2` or `(a - b) >> 1`, or null.
const Instruction* halvedDifference(const Value* value) {
  const auto* half = value->as<Instruction>();
  if (half == nullptr)
    return nullptr;
  const bool divides = half->op() == Op::SDiv || half->op() == Op::UDiv;
  if (!divides && half->op() != Op::LShr && half->op() != Op::AShr)
    return nullptr;
  const auto* by = half->operand(1)->as<Number>();
  return by != nullptr && by->value() == (divides ? 2 : 1) ? match(half->operand(0), Op::Sub)
                                                           : nullptr;
}

} // namespace

std::optional<Ends> endsAround(const Instruction& sum,
                               const std::function<bool(const Value*)>& isNonNegative) {
  for (unsigned side = 0; side < 2 && sum.op() == Op::Add; ++side)
    if (const Instruction* gap = halvedDifference(sum.operand(side));
        gap != nullptr && gap->operand(1) == sum.operand(1 - side) && isNonNegative(gap) &&
        std::ranges::all_of(gap->operands(), isNonNegative))
      return Ends{gap->operand(1), gap->operand(0)};
  return std::nullopt;
}

} // namespace brisk
