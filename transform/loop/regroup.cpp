#include "transform/loop/regroup.h"

#include "ir/builder.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk::loop {

namespace {

struct Addend {
  Value* value;
  bool isNegated;
};

bool isSum(const Value* value) {
  return match(value, Op::Add) != nullptr || match(value, Op::Sub) != nullptr;
}

/// Looks through the sums that nothing else needs.
void gather(const Instruction& sum, bool isNegated, std::vector<Addend>& addends) {
  for (const unsigned side : {0, 1}) {
    Value* operand = sum.operand(side);
    const bool flips = side == 1 && sum.op() == Op::Sub;
    if (isSum(operand) && operand->hasOneUse() &&
        operand->as<Instruction>()->block() == sum.block())
      gather(*operand->as<Instruction>(), isNegated != flips, addends);
    else
      addends.push_back({operand, isNegated != flips});
  }
}

Value* addUp(Builder builder, Value* total, std::span<const Addend> addends) {
  for (const auto& [value, isNegated] : addends)
    total = builder.binary(isNegated ? Op::Sub : Op::Add, total, value);
  return total;
}

/// An address takes a constant for nothing, and a counter's sums are the induction pass's.
bool isWorthRegrouping(Instruction& sum, Nest& nest, const Loop& loop) {
  const auto indexes = [](this const auto& self, Use use) -> bool {
    return match(use.user, Op::Gep) != nullptr ||
           (match(use.user, Op::ZExt) != nullptr && std::ranges::any_of(use.user->uses(), self));
  };
  return std::ranges::none_of(sum.uses(), indexes) && scev::isEvolving(sum.type()) &&
         !nest.evolution().of(&sum)->recursIn(loop);
}

} // namespace

Changed regroupSums(Nest& nest, const Loop& loop) {
  auto changed = Changed::No;
  for (Instruction* sum : instructionsOf(loop)) {
    if (sum->isErased() || !isSum(sum) || (sum->hasOneUse() && isSum(sum->uses()[0].user)))
      continue;
    std::vector<Addend> addends;
    gather(*sum, false, addends);
    const auto moving = std::ranges::stable_partition(
        addends, [&](const Addend& each) { return loop.isInvariant(each.value); });
    const std::span fixed(addends.begin(), moving.begin());
    if (fixed.size() < 2 || moving.empty() || !isWorthRegrouping(*sum, nest, loop))
      continue;
    Value* zero = sum->function().context().number(sum->type(), 0);
    Value* start = addUp(Builder(*loop.preheader()->terminator()), zero, fixed);
    const std::vector<Value*> parts(std::from_range, sum->operands());
    sum->replaceWith(addUp(Builder(*sum), start, moving));
    for (Value* part : parts)
      eraseIfDead(part);
    nest.evolution().forget(loop);
    nest.did(loop, "sums regrouped", "the unchanging part of a sum is added up before this loop");
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace brisk::loop
