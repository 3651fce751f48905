#include "frontend/check/conversions.h"

#include "frontend/check/bounds.h"
#include "frontend/check/constants.h"
#include "frontend/check/debian_differences.h"
#include "frontend/check/warnings.h"

namespace brisk::c {

namespace {

/// Whether calling one through a pointer to the other would pass arguments in the wrong places.
bool differInConvention(CType a, CType b) {
  return a.isFunction() && b.isFunction() && !a.signature().parameters.empty() &&
         !b.signature().parameters.empty() && a.signature().convention != b.signature().convention;
}

void checkPointerAssignment(Checker& c, const Expr& value, CType to, const std::string& action) {
  const CType source = value.type.pointee();
  const CType target = to.pointee();
  const bool agree = source.isVoid() || target.isVoid() ||
                     areCompatible(source.unqualified(), target.unqualified());
  if (differInConvention(source, target))
    c.error(value.where, "{} changes the calling convention", action);
  else if (!agree && source.isInteger() && target.isInteger() && source.size() == target.size())
    c.warn("pointer-sign", value.where, "{} changes the sign of what is pointed to", action);
  else if (!agree)
    c.warn("pointer-types", value.where, "{} mixes incompatible pointers", action);
  else if ((source.qualifiers() | target.qualifiers()) != target.qualifiers())
    c.warn("discarded-qualifiers", value.where, "{} discards qualifiers", action);
}

} // namespace

const Expr* valueOf(Checker& c, const Expr* expression) {
  const CType type = expression->type;
  if (const StringLiteral* text = textOf(expression))
    c.pooledStrings.push_back(text);
  if (type.isArray() || type.isFunction())
    return c.make(AddressOf{expression}, c.types.pointerTo(type.isArray() ? type.element() : type),
                  expression->where);
  const bool isPlace = expression->isLvalue() || expression->as<MemberAccess>() != nullptr;
  if (!isPlace || !type.isValid())
    return expression;
  if (!type.isComplete() && !type.isVoid())
    return c.reject(expression->where, "this has the incomplete type '{}'", spell(type));
  checkBounds(c, *expression);
  return c.make(Read{expression}, type.unqualified(), expression->where);
}

const Expr* promoted(Checker& c, const Expr* expression) {
  const Expr* value = valueOf(c, expression);
  return convert(c, value, c.types.promoted(value->type, value->bitField()));
}

const Expr* convert(Checker& c, const Expr* value, CType to, bool isExplicit) {
  to = to.unqualified();
  if (!value->isValid() || !to.isValid())
    return c.invalid();
  if (to.isRecord() || (value->type.sharesShapeWith(to) && !isExplicit))
    return value;
  if (!isExplicit)
    checkWidening(c, *value, to);
  const Expr* conversion = c.make(Conversion{value, isExplicit}, to, value->where);
  std::optional<mpz_class> folded;
  if (const auto* constant = value->as<Constant>(); constant != nullptr && to.isScalar()) {
    folded = convertConstant(constant->value, value->type, to);
  } else if (value->type.isPointer()) {
    // This is how `offsetof` becomes an integer constant.
    if (const auto known = staticValue(*conversion); known && known->base == nullptr)
      folded = known->offset;
  }
  return folded ? c.constant(*folded, to, value->where) : conversion;
}

const Expr* convertForAssignment(Checker& c, const Expr* expression, CType to,
                                 std::string_view purpose) {
  const Expr* value = valueOf(c, expression);
  const CType from = value->type;
  to = to.unqualified();
  if (!from.isValid() || !to.isValid())
    return c.invalid();
  const auto action = [&] {
    return fmt::format("converting '{}' to '{}' {}", spell(from), spell(to), purpose);
  };
  if (from.isArithmetic() && to.isArithmetic()) {
    checkNarrowing(c, *value, to);
  } else if (from.isPointer() && to.isPointer()) {
    if (!areCompatible(from, to))
      checkPointerAssignment(c, *value, to, action());
  } else if ((from.isInteger() && to.isPointer()) || (from.isPointer() && to.isInteger())) {
    if (!to.isBool() && !(to.isPointer() && isNullPointerConstant(*value)))
      c.warn("int-conversion", value->where, "{} needs a cast", action());
  } else if (!to.isRecord() || !areCompatible(from.unqualified(), to)) {
    return c.reject(value->where, "{} is not possible", action());
  }
  return convert(c, value, to);
}

const Expr* condition(Checker& c, const Expr* expression) {
  const Expr* value = valueOf(c, expression);
  if (value->isValid() && !value->type.isScalar())
    return c.reject(value->where, "a condition must be a number or a pointer, not '{}'",
                    spell(value->type));
  return value;
}

std::optional<mpz_class> integerConstant(Checker& c, const Expr* expression,
                                         std::string_view what) {
  if (const mpz_class* value = expression->integerValue())
    return *value;
  if (expression->isValid())
    c.error(expression->where, "{} must be an integer constant", what);
  return std::nullopt;
}

bool isNullPointerConstant(const Expr& value) {
  const bool isVoidPointer = value.type.isPointer() && value.type.pointee().isVoid() &&
                             value.type.pointee().qualifiers() == Qualifiers{};
  return (value.type.isInteger() || isVoidPointer) && constantTruth(value) == false;
}

} // namespace brisk::c
