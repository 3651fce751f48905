#include "analysis/attributes/values/assumed_ranges.h"

#include "analysis/conditions.h"

namespace brisk::facts {

namespace {

/// How long an input may go on growing in one way: until it has grown this often, or the function
/// has cost this much.
struct Patience {
  unsigned growths, effort;
};
constexpr Patience forJoining{2, 4000};
constexpr Patience forWidening{10, 14000};

} // namespace

/// Tells whether the input grew.
bool AssumedRanges::cover(const Value& value, const Range& assumed) {
  Input& input = inputs_[&value];
  const Range joined = input.range->join(assumed);
  if (joined == *input.range)
    return false;
  const auto lasts = [&](Patience patience) {
    return input.growths < patience.growths && effort_ < patience.effort;
  };
  if (input.range->isEmpty() || lasts(forJoining))
    input.range = joined;
  else
    input.range = lasts(forWidening) ? input.range->widen(assumed, wideningStops(&value))
                                     : Range::full(assumed.bits());
  ++input.growths;
  return true;
}

void AssumedRanges::refresh(const Assume& assume) {
  bool isStale = !ranges_;
  for (const Value* input : asked_)
    isStale |= cover(*input, assume(*input));
  if (!isStale)
    return;
  effort_ += function_->valueCount();
  const Ranges::Given given = [&](const Value* value) -> std::optional<Range> {
    const bool isInput = value->is<Argument>() || match(value, Op::Load) || match(value, Op::Call);
    if (isInput && value->type().isInteger() && !inputs_[value].range) {
      // Waiting for a first value holds up all the code behind a branch on it.
      const Range assumed = assume(*value);
      const bool canWait = effort_ < forWidening.effort;
      inputs_[value].range = assumed.isEmpty() && !canWait ? Range::full(assumed.bits()) : assumed;
      asked_.push_back(value);
    }
    return inputs_[value].range;
  };
  ranges_.emplace(*function_, dominators_, given);
}

} // namespace brisk::facts
