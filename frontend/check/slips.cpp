#include "frontend/check/slips.h"

namespace brisk::c {

namespace {

bool isBitwise(Operator op) { return op >= Operator::And && op <= Operator::Or; }
bool isShift(Operator op) { return op == Operator::ShiftLeft || op == Operator::ShiftRight; }
bool isOrdering(Operator op) { return compares(op) && op < Operator::Equal; }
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

Infix infix(Checker& c, Operator op, Infix left, Infix right, SourceLocation where) {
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

void checkBody(Checker& c, const If& statement) {
  // The place of an empty statement starts at the token before it, if that is on its line. So its
  // length tells `if (a);` from `{}`, and from a macro that expands to nothing.
  const Stmt& body = *statement.then;
  const auto* block = std::get_if<Compound>(&body.node);
  if (block != nullptr && block->statements.empty() && statement.otherwise == nullptr &&
      body.where.expansion == ExpansionId::None &&
      (body.where.length == 2 || body.where.length == 3))
    c.warn("empty-body", body.where, "this ';' is the whole body of the 'if'");
}

} // namespace brisk::c
