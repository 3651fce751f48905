/// A pointer stays inside its object, so only the low byte of a subscript of a small array matters.
#include "analysis/subscripts.h"
#include "analysis/function_analyses.h"
#include "ir/address.h"
#include "transform/scalar/passes.h"
#include "transform/utils/counters.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

struct Extent {
  std::int64_t min, max;
};

/// The least and greatest offsets from `pointer` at which it is accessed; nothing if it has another
/// use.
std::optional<Extent> accessedOffsets(const Instruction& pointer) {
  std::optional<Extent> all;
  for (const Use use : pointer.uses()) {
    const auto& user = *use.user->as<Instruction>();
    std::optional<Extent> extent;
    if (isAccessThrough(use)) {
      extent = {0, 0};
    } else if (user.op() == Op::Gep && offsetOf(user).terms.empty()) {
      extent = accessedOffsets(user);
      if (extent)
        *extent = {extent->min + offsetOf(user).constant, extent->max + offsetOf(user).constant};
    }
    if (!extent)
      return std::nullopt;
    all = all ? Extent{std::min(all->min, extent->min), std::max(all->max, extent->max)} : *extent;
  }
  return all;
}

/// What the variable part of a subscript can add to its address without leaving the array.
std::optional<Extent> roomFor(Instruction& gep) {
  const AddressOffset own = offsetOf(gep);
  if (gep.has(Flag::Inside))
    return Extent{-own.constant,
                  static_cast<std::int64_t>(gep.elementType().size()) - own.constant};
  const SplitAddress whole = splitAddress(&gep);
  const auto size = whole.terms.size() == 1 ? sizeOfObject(whole.base) : std::nullopt;
  const auto accessed = size ? accessedOffsets(gep) : std::nullopt;
  if (!accessed)
    return std::nullopt;
  return Extent{-whole.constant - accessed->max, *size - 1 - whole.constant - accessed->min};
}

bool fitsByte(const Range& range) { return range.unsignedBits() <= 8; }

/// In a byte, `i - 1` may wrap, so a loop would keep it apart from `i`. It would then be outside
/// the array, so the constant can go to the address.
bool liftStepBack(Instruction& gep) {
  const auto terms = gep.op() == Op::Gep ? offsetOf(gep).terms : Terms{};
  const Instruction* byte = terms.size() == 1 ? match(terms[0].index, Op::ZExt) : nullptr;
  if (byte == nullptr || byte->operand(0)->type().bits() != 8 || terms[0].scale <= 0)
    return false;
  const Instruction* cut = match(byte->operand(0), Op::Trunc);
  const auto sum = matchConstant(cut != nullptr ? cut->operand(0) : byte->operand(0), Op::Add);
  const std::int64_t step = sum ? static_cast<std::int8_t>(sum->number->toUnsigned()) : 0;
  const auto room = step < 0 && isCounter(sum->value) ? roomFor(gep) : std::nullopt;
  if (!room || room->max / terms[0].scale - step > 255)
    return false;
  Builder builder(gep);
  Value* index = builder.resize(truncated(builder, sum->value, 8), 16);
  gep.setOperand(std::ranges::find(gep.operands(), byte) - gep.operands().begin(),
                 builder.binaryWith(Op::Add, index, step));
  return true;
}

} // namespace

Changed liftSubscripts(Function& function, PassContext& context) {
  return counted(context, "subscripts' constants lifted",
                 std::ranges::count_if(function.instructions(),
                                       [](Instruction* each) { return liftStepBack(*each); }));
}

Changed boundSubscripts(Function& function, PassContext& context) {
  std::vector<Instruction*> wide = function.instructions();
  std::erase_if(wide, [](const Instruction* gep) {
    if (gep->op() != Op::Gep)
      return true;
    const Terms terms = offsetOf(*gep).terms;
    return terms.size() != 1 || terms[0].scale == 0 || match(terms[0].index, Op::ZExt) != nullptr;
  });
  if (wide.empty())
    return Changed::No;
  const auto known = context.analyses.of(function);
  const Ranges& ranges = known->ranges();
  auto changed = Changed::No;
  for (Instruction* gep : wide) {
    const auto [index, scale] = offsetOf(*gep).terms.front();
    const Range range = ranges.at(index, gep->block());
    const auto room = roomFor(*gep);
    // `table[i + 1]` with a byte `i` does better to leave its constant to the base.
    const auto sum = matchConstant(index, Op::Add);
    const bool willShift = sum && !fitsByte(range) && fitsByte(ranges.at(sum->value, gep->block()));
    const bool staysInByte =
        room && room->max / scale <= 255 && (room->min > -scale || range.isNonNegative());
    if (willShift || (!staysInByte && !fitsByte(range)))
      continue;
    Builder builder(*gep);
    gep->setOperand(std::ranges::find(gep->operands(), index) - gep->operands().begin(),
                    builder.resize(truncated(builder, index, 8), 16));
    context.count("subscripts cut to a byte");
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace brisk
