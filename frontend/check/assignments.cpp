#include "frontend/check/assignments.h"

#include "frontend/check/bounds.h"
#include "frontend/check/conversions.h"

namespace brisk::c {

namespace {

/// Debian's cc65 lets a cast be assigned to, as in `*((int*)p)++`. It then names the first bytes of
/// its operand.
const Expr* withoutCast(Checker& c, const Expr* target) {
  const auto* cast = target->as<Conversion>();
  const auto* read = cast != nullptr && cast->isExplicit ? cast->operand->as<Read>() : nullptr;
  if (read == nullptr || !read->place->isLvalue() || read->place->bitField() ||
      read->place->as<Registers>() != nullptr || !target->type.isScalar() ||
      target->type.isFloat() != read->place->type.isFloat() ||
      target->type.size() > read->place->type.size())
    return target;
  c.refuseOrWarn("cc65-laxity", target->where, "ISO C does not allow assigning to a cast");
  const CType type = target->type.with(read->place->type.qualifiers());
  const Expr* address = c.make(AddressOf{read->place}, c.types.pointerTo(type), target->where);
  return c.make(Dereference{address}, type, target->where);
}

bool isModifiable(Checker& c, const Expr& target) {
  const CType type = target.type;
  if (!type.isValid())
    return false;
  checkBounds(c, target);
  if (type.isRecord() && type.record().hasConstMember)
    c.refuseOrWarn("cc65-laxity", target.where, "this assigns to '{}', which has a constant member",
                   spell(type));
  if (!target.isLvalue() || type.isFunction())
    c.error(target.where, "cannot assign to this: it is not an object");
  else if (type.isArray() || !type.isComplete())
    c.error(target.where, "cannot assign to an object of type '{}'", spell(type));
  else if (type.qualifiers().isConst)
    c.error(target.where, "cannot assign to a constant of type '{}'", spell(type));
  else
    return true;
  return false;
}

const Expr* update(Checker& c, Operator op, Update node, const Mark& where) {
  node.target = withoutCast(c, node.target);
  if (!isModifiable(c, *node.target))
    return c.invalid();
  const CType type = node.target->type.unqualified();
  node.operand = promoted(c, node.operand);
  const Expr* oldValue = convert(c, c.make(Placeholder::OldValue, type, node.target->where),
                                 c.types.promoted(type, node.target->bitField()));
  const bool masksAddress = type.isPointer() && isBitwise(op);
  if (masksAddress) {
    c.refuseOrWarn("cc65-laxity", where, "ISO C does not allow bitwise operators on a pointer");
    oldValue = convert(c, oldValue, c.types.sizeType(), true);
  }
  const Expr* operand = node.operand->as<Constant>() != nullptr
                            ? node.operand
                            : c.make(Placeholder::Operand, node.operand->type, node.operand->where);
  const Expr* result = binary(c, op, oldValue, operand, where);
  node.result = masksAddress ? convert(c, result, type, true)
                             : convertForAssignment(c, result, type, "in an assignment");
  return node.result->isValid() ? c.make(node, type, where) : c.invalid();
}

} // namespace

const Expr* assignment(Checker& c, const Expr* target, const Expr* value, const Mark& where) {
  target = withoutCast(c, target);
  if (!isModifiable(c, *target))
    return c.invalid();
  value = convertForAssignment(c, value, target->type, "in an assignment");
  return c.make(Assignment{target, value}, target->type.unqualified(), where);
}

const Expr* compoundAssignment(Checker& c, Operator op, const Expr* target, const Expr* operand,
                               const Mark& where) {
  return update(c, op, {.target = target, .operand = operand}, where);
}

const Expr* step(Checker& c, Operator op, const Expr* target, Fixity fixity, const Mark& where) {
  return update(c, op,
                {.target = target,
                 .operand = c.constant(1, c.types.intType(), where),
                 .isIncrement = true,
                 .yieldsOldValue = fixity == Fixity::Postfix},
                where);
}

} // namespace brisk::c
