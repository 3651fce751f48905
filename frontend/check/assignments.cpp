#include "frontend/check/assignments.h"

#include "frontend/check/conversions.h"
#include "frontend/check/warnings.h"

namespace brisk::c {

namespace {

bool isModifiable(Checker& c, const Expr& target) {
  const CType type = target.type;
  if (!type.isValid())
    return false;
  checkBounds(c, target);
  if (!target.isLvalue() || type.isFunction())
    c.error(target.where, "cannot assign to this: it is not an object");
  else if (type.isArray() || !type.isComplete())
    c.error(target.where, "cannot assign to an object of type '{}'", spell(type));
  else if (type.qualifiers().isConst)
    c.error(target.where, "cannot assign to a constant of type '{}'", spell(type));
  else if (type.isRecord() && type.record().hasConstMember)
    c.error(target.where, "cannot assign to '{}', which has a constant member", spell(type));
  else
    return true;
  return false;
}

const Expr* update(Checker& c, Operator op, Update node, SourceLocation where) {
  if (!isModifiable(c, *node.target))
    return c.invalid();
  const CType type = node.target->type.unqualified();
  node.operand = promoted(c, node.operand);
  const Expr* oldValue = convert(c, c.make(Placeholder::OldValue, type, node.target->where),
                                 c.types.promoted(type, node.target->bitField()));
  const Expr* operand = node.operand->as<Constant>() != nullptr
                            ? node.operand
                            : c.make(Placeholder::Operand, node.operand->type, node.operand->where);
  node.result =
      convertForAssignment(c, binary(c, op, oldValue, operand, where), type, "in an assignment");
  return node.result->isValid() ? c.make(node, type, where) : c.invalid();
}

} // namespace

const Expr* assignment(Checker& c, const Expr* target, const Expr* value, SourceLocation where) {
  if (!isModifiable(c, *target))
    return c.invalid();
  value = convertForAssignment(c, value, target->type, "in an assignment");
  return c.make(Assignment{target, value}, target->type.unqualified(), where);
}

const Expr* compoundAssignment(Checker& c, Operator op, const Expr* target, const Expr* operand,
                               SourceLocation where) {
  return update(c, op, {.target = target, .operand = operand}, where);
}

const Expr* step(Checker& c, Operator op, const Expr* target, Fixity fixity, SourceLocation where) {
  return update(c, op,
                {.target = target,
                 .operand = c.constant(1, c.types.intType(), where),
                 .isIncrement = true,
                 .yieldsOldValue = fixity == Fixity::Postfix},
                where);
}

} // namespace brisk::c
