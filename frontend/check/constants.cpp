#include "frontend/check/constants.h"

#include "ir/fold.h"

namespace brisk::c {

namespace {

using Result = std::optional<StaticValue>;

Result moved(Result value, const mpz_class& bytes) {
  if (!value || value->part != AddressPart::Whole)
    return std::nullopt;
  value->offset += bytes;
  return value;
}

/// A sum in an integer wider than an address. Only the linker could tell whether it carries, so it
/// must add whole banks, give or take a little.
Result movedFar(StaticValue address, const mpz_class& bytes) {
  constexpr int nearby = 256;
  const mpz_class withinBank = wrapSigned(bytes, 16);
  address.bank += bytes - withinBank;
  return abs(withinBank) <= nearby ? moved(address, withinBank) : std::nullopt;
}

Result addressOf(const Expr& place) {
  if (const auto* reference = place.as<Reference>())
    return reference->symbol->kind == SymbolKind::Automatic ? Result()
                                                            : StaticValue{reference->symbol};
  if (const auto* access = place.as<MemberAccess>())
    return moved(addressOf(*access->record), access->member->offset);
  const auto* dereference = place.as<Dereference>();
  return dereference != nullptr ? staticValue(*dereference->pointer) : std::nullopt;
}

Result converted(const Expr& operand, CType to) {
  Result value = staticValue(operand);
  if (!value || !to.isScalar() || to.isFloat() || operand.type.isFloat())
    return std::nullopt;
  if (value->base == nullptr)
    return StaticValue{nullptr, to.wrap(operand.type.wrap(value->offset))};
  if (to.isBool())
    return value->part == AddressPart::Whole ? Result(StaticValue{nullptr, 1}) : std::nullopt;
  // A relocation cannot extend a sign.
  if (operand.type.isSigned() && operand.type.size() == 1 && to.size() > 1)
    return std::nullopt;
  value->isInteger |= to.isInteger();
  value->bank = to.size() > 2 ? operand.type.wrap(value->bank) : 0;
  if (to.size() == 1 && value->part == AddressPart::Whole)
    value->part = AddressPart::Low;
  return value;
}

/// The ways that C has to pick one byte of an address.
Result selectedByte(Op op, StaticValue address, const mpz_class& operand) {
  const bool masks = (op == Op::And && operand == 0xFF) || (op == Op::URem && operand == 0x100);
  const bool shifts = (op == Op::LShr && operand == 8) || (op == Op::UDiv && operand == 0x100) ||
                      (op == Op::AShr && operand == 8);
  if (address.part != AddressPart::Whole)
    return masks ? Result(address) : std::nullopt;
  address.part = masks ? AddressPart::Low : AddressPart::High;
  return masks || shifts ? Result(address) : std::nullopt;
}

Result combined(const Binary& binary) {
  Result left = staticValue(*binary.left);
  Result right = left ? staticValue(*binary.right) : std::nullopt;
  if (!right)
    return std::nullopt;
  if (left->base == nullptr && isCommutative(binary.op))
    std::swap(left, right);
  const bool subtracts = binary.op == Op::Sub || binary.op == Op::PtrDiff;
  if (right->base != nullptr) {
    const bool cancels = subtracts && left->base == right->base && left->bank == right->bank &&
                         left->part == AddressPart::Whole && right->part == AddressPart::Whole;
    return cancels ? Result(StaticValue{nullptr, left->offset - right->offset}) : std::nullopt;
  }
  if (binary.op == Op::Add || subtracts) {
    const mpz_class bytes = subtracts ? -right->offset : right->offset;
    const bool isWide = left->base != nullptr && binary.left->type.size() > 2;
    return isWide ? movedFar(*left, bytes) : moved(left, bytes);
  }
  return left->base != nullptr && left->bank == 0 ? selectedByte(binary.op, *left, right->offset)
                                                  : std::nullopt;
}

} // namespace

std::optional<StaticValue> staticValue(const Expr& expression) {
  if (const auto* constant = expression.as<Constant>())
    return StaticValue{nullptr, constant->value};
  if (const auto* address = expression.as<AddressOf>())
    return addressOf(*address->place);
  if (const auto* conversion = expression.as<Conversion>())
    return converted(*conversion->operand, expression.type);
  if (const auto* binary = expression.as<Binary>())
    return combined(*binary);
  const auto* offset = expression.as<Offset>();
  const mpz_class* index = offset != nullptr ? offset->index->integerValue() : nullptr;
  if (index == nullptr)
    return std::nullopt;
  return moved(staticValue(*offset->pointer), *index * strideOf(expression.type));
}

Op floatConversion(CType from, CType to) {
  if (from.isFloat())
    return to.isSigned() ? Op::FloatToSigned : Op::FloatToUnsigned;
  return from.isSigned() ? Op::SignedToFloat : Op::UnsignedToFloat;
}

std::optional<mpz_class> convertConstant(const mpz_class& value, CType from, CType to) {
  if (from.isFloat() == to.isFloat())
    return to.isFloat() ? value : to.wrap(value);
  if (to.isBool())
    return (value & ~floatSignBit) != 0 ? 1 : 0;
  const auto result = evaluateCast(floatConversion(from, to), from.bits(), to.bits(),
                                   wrapUnsigned(value, from.bits()));
  return result && to.isInteger() ? to.wrap(*result) : result;
}

std::optional<bool> constantTruth(const Expr& expression) {
  if (const auto* constant = expression.as<Constant>())
    return (expression.type.isFloat() ? constant->value & ~floatSignBit : constant->value) != 0;
  return std::nullopt;
}

} // namespace brisk::c
