#include "frontend/check/slips.h"

namespace brisk::c {

namespace {

bool isTruthValue(const Infix& operand) { return operand.op && compares(*operand.op); }

bool isMisleading(Operator outer, Operator inner, const Infix& other) {
  if (isShift(outer))
    return inner == Operator::Add || inner == Operator::Subtract;
  // `a == 1 | b == 2` is a way to avoid a branch.
  if (isBitwise(outer))
    return compares(inner) && !isTruthValue(other) && !(other.op && isBitwise(*other.op));
  return isOrdering(outer) && isOrdering(inner);
}

} // namespace

Infix infix(Checker& c, Operator op, Infix left, Infix right, const Mark& where) {
  for (const auto& [operand, other] : {std::pair(left, right), std::pair(right, left)})
    if (operand.op && operand.value->isValid() && isMisleading(op, *operand.op, other)) {
      c.warn("parentheses", where,
             "this '{}' works on the result of '{}'; parentheses would show what is meant",
             spell(op), spell(*operand.op));
      break;
    }
  return {binary(c, op, left.value, right.value, where), op};
}

const Expr* parenthesised(Checker& c, const Expr* expression) {
  const auto* assignment = expression->as<Assignment>();
  if (assignment == nullptr)
    return expression;
  return c.make(Assignment{assignment->target, assignment->value, true}, expression->type,
                expression->where);
}

void checkTest(Checker& c, const Expr& test) {
  const auto* assignment = test.as<Assignment>();
  if (assignment != nullptr && !assignment->isParenthesised)
    c.warn("parentheses", test.where,
           "this condition assigns; write '==' to compare, or put it in parentheses");
}

void checkBody(Checker& c, const If& statement, SourceLocation close) {
  const Stmt& body = *statement.then;
  const auto* block = std::get_if<Compound>(&body.node);
  // Where more than a space lies between, a macro may have expanded to nothing.
  const bool followsClosely =
      body.where.sharesLineWith(close) && body.where.column <= close.column + 2;
  if (block != nullptr && block->isSemicolon && followsClosely && statement.otherwise == nullptr &&
      body.where.expansion == ExpansionId::None && close.expansion == ExpansionId::None)
    c.warn("empty-body", body.where, "this ';' is the whole body of the 'if'");
}

} // namespace brisk::c
