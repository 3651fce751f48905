#include "frontend/check/warnings.h"

#include "ir/constant.h"

namespace brisk::c {

namespace {

struct Interval {
  mpz_class lowest, highest;
};

Interval intervalOf(CType type, std::optional<BitField> field = {}) {
  const unsigned bits = type.isBool() ? 1 : field.value_or(BitField{type.bits()}).width;
  const mpz_class half = mpz_class(1) << (bits - 1);
  return type.isSigned() ? Interval{-half, half - 1} : Interval{0, 2 * half - 1};
}

/// What an implicit conversion that loses nothing was applied to.
const Expr* beforeWidening(const Expr* value) {
  const auto* conversion = value->as<Conversion>();
  if (conversion == nullptr || conversion->isExplicit || !conversion->operand->type.isInteger())
    return value;
  const Expr* operand = beforeWidening(conversion->operand);
  const Interval values = intervalOf(operand->type, operand->bitField());
  return value->type.holds(values.lowest) && value->type.holds(values.highest) ? operand : value;
}

/// The outcome of `x op constant`, if it is the same for every `x` in the interval.
std::optional<bool> outcome(Op op, const Interval& x, const mpz_class& constant) {
  const auto decided = [](bool atLowest, bool atHighest) {
    return atLowest == atHighest ? std::optional(atLowest) : std::nullopt;
  };
  switch (toUnsigned(op)) {
  case Op::ULt: return decided(x.lowest < constant, x.highest < constant);
  case Op::ULe: return decided(x.lowest <= constant, x.highest <= constant);
  case Op::UGt: return decided(x.lowest > constant, x.highest > constant);
  case Op::UGe: return decided(x.lowest >= constant, x.highest >= constant);
  default:
    return constant < x.lowest || constant > x.highest ? std::optional(op == Op::Ne) : std::nullopt;
  }
}

void checkComparison(Checker& c, Binary comparison, const Mark& where) {
  if (comparison.left->integerValue() != nullptr)
    comparison = {swapped(comparison.op), comparison.right, comparison.left};
  const mpz_class* constant = comparison.right->integerValue();
  // A macro's comparison may be needed for other arguments.
  if (constant == nullptr || comparison.left->integerValue() != nullptr ||
      where.expansion != ExpansionId::None)
    return;
  const Expr& narrow = *beforeWidening(comparison.left);
  const Interval values = intervalOf(narrow.type, narrow.bitField());
  if (const auto result = outcome(comparison.op, values, *constant))
    c.warnIfRun("const-comparison", where,
                "this comparison is always {}: the '{}' holds only {} to {}", *result,
                spell(narrow.type), values.lowest.get_str(), values.highest.get_str());
}

void checkOverflow(Checker& c, const Binary& binary, const Expr& operation) {
  const mpz_class* left = binary.left->integerValue();
  const mpz_class* right = binary.right->integerValue();
  const CType type = operation.type;
  if (left == nullptr || right == nullptr || !type.isSigned())
    return;
  mpz_class exact;
  switch (binary.op) {
  case Op::Add: exact = *left + *right; break;
  case Op::Sub: exact = *left - *right; break;
  case Op::Mul: exact = *left * *right; break;
  case Op::Shl: exact = *right < type.bits() ? mpz_class(*left << right->get_ui()) : 0; break;
  default: return;
  }
  const bool onlySetsSignBit = binary.op == Op::Shl && wrapUnsigned(exact, type.bits()) == exact;
  if (!type.holds(exact) && !onlySetsSignBit)
    c.warnIfRun("const-overflow", operation.where, "{} overflows the {}-bit '{}' and becomes {}",
                exact.get_str(), type.bits(), spell(type), type.wrap(exact).get_str());
}

/// The object into which the pointer plainly points, or null.
const Symbol* objectAt(const Expr& pointer) {
  if (const auto* conversion = pointer.as<Conversion>())
    return objectAt(*conversion->operand);
  if (const auto* offset = pointer.as<Offset>())
    return objectAt(*offset->pointer);
  const auto* address = pointer.as<AddressOf>();
  if (address == nullptr)
    return nullptr;
  const Expr* place = address->place;
  while (const auto* access = place->as<MemberAccess>())
    place = access->record;
  if (const auto* dereference = place->as<Dereference>())
    return objectAt(*dereference->pointer);
  const auto* reference = place->as<Reference>();
  return reference != nullptr ? reference->symbol : nullptr;
}

} // namespace

void checkOperation(Checker& c, const Expr& operation) {
  const Binary& binary = *operation.as<Binary>();
  const mpz_class* right = binary.right->integerValue();
  if (isDivision(binary.op) && right != nullptr && *right == 0)
    c.warnIfRun("division-by-zero", operation.where, "division by zero");
  if (isComparison(binary.op))
    checkComparison(c, binary, operation.where);
  checkOverflow(c, binary, operation);
}

void checkShiftCount(Checker& c, const Expr& count, CType shifted) {
  const mpz_class* value = count.integerValue();
  if (value != nullptr && (*value < 0 || *value >= shifted.bits()))
    c.warnIfRun("shift-count", count.where, "a shift by {} is out of range for the {}-bit '{}'",
                value->get_str(), shifted.bits(), spell(shifted));
}

void checkNarrowing(Checker& c, const Expr& value, CType to) {
  const mpz_class* constant = value.integerValue();
  if (constant == nullptr || !to.isInteger() || to.isBool())
    return;
  // Either reading of the bits will do: `unsigned char mask = ~0x80` means what it says.
  if (abs(*constant) > (mpz_class(1) << to.bits()) - (*constant < 0 ? 0 : 1))
    c.warnIfRun("const-overflow", value.where, "{} does not fit in '{}' and becomes {}",
                constant->get_str(), spell(to), to.wrap(*constant).get_str());
}

void checkCase(Checker& c, const mpz_class& label, const Expr& value, SourceLocation where) {
  const Expr& narrow = *beforeWidening(&value);
  const Interval values = intervalOf(narrow.type, narrow.bitField());
  if (outcome(Op::Eq, values, label).has_value())
    c.warn("const-comparison", where, "this case is never chosen: the '{}' holds only {} to {}",
           spell(narrow.type), values.lowest.get_str(), values.highest.get_str());
}

void checkDiscarded(Checker& c, const Expr& expression) {
  // Beside assembly, such a statement puts its value in the registers.
  if (expression.as<Binary>() != nullptr && !c.function->definition.hasAssembly &&
      isComparison(expression.as<Binary>()->op) && expression.where.expansion == ExpansionId::None)
    c.warn("unused-comparison", expression.where, "the result of this comparison is not used");
}

void checkReturned(Checker& c, const Expr& value) {
  const Symbol* object = value.type.isPointer() ? objectAt(value) : nullptr;
  if (object != nullptr && object->kind == SymbolKind::Automatic &&
      !c.function->definition.hasStaticLocals)
    c.warn("return-address", value.where, "this returns the address of the local '{}'",
           object->name);
}

} // namespace brisk::c
