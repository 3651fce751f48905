#include "analysis/demanded_bits.h"

#include "analysis/range.h"

#include <bit>
#include <utility>

namespace brisk {

namespace {

constexpr std::uint64_t everyBit = ~std::uint64_t{0};

bool isTracked(const Value* value) {
  return value->type().isInteger() && value->type().bits() <= 64;
}

/// Carries only travel upwards.
std::uint64_t andAllBelow(std::uint64_t bits) { return lowBits(std::bit_width(bits)); }

std::uint64_t demandedOfShifted(const Instruction& shift, std::uint64_t wanted) {
  const unsigned bits = shift.type().bits();
  const auto* number = shift.operand(1)->as<Number>();
  if (number == nullptr)
    return shift.op() == Op::Shl ? andAllBelow(wanted) : ~lowBits(std::countr_zero(wanted));
  const unsigned count = std::min<std::uint64_t>(number->toUnsigned(), bits - 1);
  if (shift.op() == Op::Shl)
    return wanted >> count;
  const bool wantsSign = shift.op() == Op::AShr && (wanted & ~lowBits(bits - count)) != 0;
  return wanted << count | (wantsSign ? ~lowBits(bits - 1) : 0);
}

std::uint64_t demandedBy(const Instruction& user, unsigned index, std::uint64_t wanted) {
  const auto* mask = user.operandCount() == 2 ? user.operand(1 - index)->as<Number>() : nullptr;
  const unsigned bits = user.operand(index)->type().bits();
  switch (user.op()) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul: return andAllBelow(wanted);
  case Op::And: return mask != nullptr ? wanted & mask->toUnsigned() : wanted;
  case Op::Or: return mask != nullptr ? wanted & ~mask->toUnsigned() : wanted;
  case Op::Xor:
  case Op::Phi:
  case Op::Trunc:
  case Op::ZExt: return wanted;
  case Op::SExt: return wanted | ((wanted & ~lowBits(bits)) != 0 ? ~lowBits(bits - 1) : 0);
  case Op::Select: return index == 0 ? everyBit : wanted;
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return index == 0 ? demandedOfShifted(user, wanted) : everyBit;
  default: return everyBit;
  }
}

} // namespace

std::uint64_t demandedOfOperand(const Instruction& user, unsigned index, std::uint64_t wanted) {
  const Value* operand = user.operand(index);
  if (!isTracked(operand))
    return everyBit;
  return (isTracked(&user) ? demandedBy(user, index, wanted) : everyBit) &
         lowBits(operand->type().bits());
}

DemandedBits::DemandedBits(const Function& function, const Limit& limit)
    : demanded_(function.valueCount()) {
  std::vector<Instruction*> pending = function.instructions();
  std::vector<char> isPending(function.valueCount(), 1);
  while (!pending.empty()) {
    const Instruction& user = *pending.back();
    pending.pop_back();
    isPending[user.id()] = 0;
    for (unsigned index = 0; index < user.operandCount(); ++index) {
      Value* operand = user.operand(index);
      if (operand->isConstant())
        continue;
      const std::uint64_t more = demandedOfOperand(user, index, demanded_[user.id()]) &
                                 (limit ? limit(user, index) : everyBit);
      if ((more & ~demanded_[operand->id()]) == 0)
        continue;
      demanded_[operand->id()] |= more;
      if (operand->is<Instruction>() && std::exchange(isPending[operand->id()], 1) == 0)
        pending.push_back(operand->as<Instruction>());
    }
  }
}

std::uint64_t DemandedBits::of(const Value* value) const {
  if (!isTracked(value))
    return everyBit;
  return value->isConstant() || value->id() >= demanded_.size() ? lowBits(value->type().bits())
                                                                : demanded_[value->id()];
}

} // namespace brisk
