/// The 6502 indexes with one byte, and adds a constant base for nothing.
#include "analysis/ranges.h"
#include "ir/address.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

struct Extent {
  std::int64_t min, max;
};

/// Data in a segment that the user named keeps its order, so a program may run on from one to the
/// next.
std::optional<std::int64_t> sizeOfObject(const Value* base) {
  if (const Instruction* local = match(base, Op::Alloca))
    return local->elementType.size();
  const auto* variable = base->as<Variable>();
  if (variable == nullptr || !variable->isDefined() || !variable->segment.empty())
    return std::nullopt;
  return std::max<std::int64_t>(variable->valueType().size(), variable->bytes().size());
}

/// The least and greatest offsets from `pointer` at which it is accessed; nothing if it has another
/// use.
std::optional<Extent> accessedOffsets(const Instruction& pointer) {
  std::optional<Extent> all;
  for (const Use use : pointer.uses()) {
    const auto& user = *use.user->as<Instruction>();
    std::optional<Extent> extent;
    if ((user.op() == Op::Load || user.op() == Op::Store) && use.index == 0) {
      extent = {0, 0};
    } else if (user.op() == Op::Gep && offsetOf(user).terms.empty()) {
      if ((extent = accessedOffsets(user)))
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
    return Extent{-own.constant, static_cast<std::int64_t>(gep.elementType.size()) - own.constant};
  const SplitAddress whole = splitAddress(&gep);
  const auto size = whole.terms.size() == 1 ? sizeOfObject(whole.base) : std::nullopt;
  const auto accessed = size ? accessedOffsets(gep) : std::nullopt;
  if (!accessed)
    return std::nullopt;
  return Extent{-whole.constant - accessed->max, *size - 1 - whole.constant - accessed->min};
}

bool fitsByte(const Range& range) { return range.unsignedBits() <= 8; }

/// An index as another plus a constant.
struct Shifted {
  Value* rest; ///< Perhaps narrower than the index, which then extends it with zeros.
  std::int64_t addend;
};

bool onlyIndexes(const Value* value) {
  return std::ranges::all_of(value->uses(), [](Use use) {
    return match(use.user, Op::Gep) != nullptr ||
           (match(use.user, Op::ZExt) != nullptr && onlyIndexes(use.user));
  });
}

/// A sum that is needed anyway makes a better index than its operand, which can then die.
std::optional<Shifted> asShifted(Value* index, const Block* block, const Ranges& ranges) {
  const Instruction* extension = match(index, Op::ZExt);
  const auto sum = matchConstant(extension != nullptr ? extension->operand(0) : index, Op::Add);
  if (!sum || !onlyIndexes(sum->instruction))
    return std::nullopt;
  if (extension == nullptr)
    return Shifted{sum->value, sum->number->toSigned()};
  const Range rest = ranges.at(sum->value, block);
  for (const std::int64_t addend :
       {sum->number->toSigned(), static_cast<std::int64_t>(sum->number->toUnsigned())})
    if (WideInt{rest.unsignedMin()} + addend >= 0 &&
        WideInt{rest.unsignedMax()} + addend <= lowBits(rest.bits()))
      return Shifted{sum->value, addend};
  return std::nullopt;
}

bool paysToShift(Instruction& gep, const Value* index, const Shifted& shifted,
                 const Ranges& ranges) {
  const Value* base = splitAddress(&gep).base;
  const bool wasByte = fitsByte(ranges.at(index, gep.block()));
  const bool isByte = fitsByte(ranges.at(shifted.rest, gep.block()));
  // Indexing hardware must start from an address inside it.
  if (base->is<Global>() || match(base, Op::Alloca) != nullptr ||
      (base->is<Number>() && shifted.addend > 0))
    return isByte || !wasByte;
  return !wasByte && shifted.addend > 0;
}

Changed moveAddend(Instruction& gep, unsigned position, const Ranges& ranges) {
  Value* index = gep.operand(position);
  const auto shifted = asShifted(index, gep.block(), ranges);
  if (!shifted || !paysToShift(gep, index, *shifted, ranges))
    return Changed::No;
  Builder builder(gep);
  gep.setOperand(position, builder.integer(16, shifted->addend));
  const std::int64_t withAddend = offsetOf(gep).constant;
  gep.setOperand(position, builder.resize(shifted->rest, 16));
  gep.set(Flag::Inside, false);

  Builder after(*gep.next());
  Instruction* moved = after.add(Op::Gep, gep.type(), {});
  gep.replaceAllUsesWith(moved);
  moved->elementType = after.integerType(8);
  moved->setType(after.context().bytePointer());
  moved->addOperand(&gep);
  moved->addOperand(after.integer(16, withAddend - offsetOf(gep).constant));
  eraseIfDead(index);
  return Changed::Yes;
}

std::vector<Instruction*> subscriptsOf(const Function& function) {
  std::vector<Instruction*> found = function.instructions();
  std::erase_if(found, [](const Instruction* each) {
    return each->op() != Op::Gep || offsetOf(*each).terms.empty();
  });
  return found;
}

} // namespace

Changed boundSubscripts(Function& function, PassContext& context) {
  std::vector<Instruction*> wide = subscriptsOf(function);
  std::erase_if(wide, [](const Instruction* gep) {
    const std::vector<ScaledIndex> terms = offsetOf(*gep).terms;
    return terms.size() != 1 || terms[0].scale == 0 || match(terms[0].index, Op::ZExt) != nullptr;
  });
  if (wide.empty())
    return Changed::No;
  const Dominators dominators(function);
  const Ranges ranges(function, dominators);
  auto changed = Changed::No;
  for (Instruction* gep : wide) {
    const auto [index, scale] = offsetOf(*gep).terms.front();
    const Range range = ranges.at(index, gep->block());
    const auto room = roomFor(*gep);
    // `table[i + 1]` with a byte `i` does better to move its constant into the base.
    const auto shifted = asShifted(index, gep->block(), ranges);
    const bool willShift =
        shifted && !fitsByte(range) && fitsByte(ranges.at(shifted->rest, gep->block()));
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

Changed foldOffsets(Function& function, PassContext& context) {
  const std::vector<Instruction*> subscripts = subscriptsOf(function);
  if (subscripts.empty())
    return Changed::No;
  const Dominators dominators(function);
  const Ranges ranges(function, dominators);
  auto changed = Changed::No;
  for (Instruction* gep : subscripts) {
    for (unsigned position = 1; position < gep->operandCount(); ++position) {
      if (moveAddend(*gep, position, ranges) == Changed::Yes) {
        context.count("constants moved into addresses");
        changed = Changed::Yes;
      }
    }
  }
  return changed;
}

} // namespace brisk
