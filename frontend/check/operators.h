/// The operators that compute a value.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

enum class Operator : std::uint8_t {
  Multiply,
  Divide,
  Remainder,
  Add,
  Subtract,
  ShiftLeft,
  ShiftRight,
  And,
  Xor,
  Or,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Equal,
  NotEqual
};

[[nodiscard]] std::string_view spell(Operator op);
[[nodiscard]] constexpr bool compares(Operator op) { return op >= Operator::Less; }
[[nodiscard]] constexpr bool isOrdering(Operator op) {
  return compares(op) && op < Operator::Equal;
}
[[nodiscard]] constexpr bool isBitwise(Operator op) {
  return op >= Operator::And && op <= Operator::Or;
}
[[nodiscard]] constexpr bool isShift(Operator op) {
  return op == Operator::ShiftLeft || op == Operator::ShiftRight;
}

const Expr* binary(Checker& c, Operator op, const Expr* left, const Expr* right, const Mark& where);
/// Of a pointer and an integer, both values.
const Expr* offsetPointer(Checker& c, Offset offset, const Mark& where);
const Expr* logical(Checker& c, Logical operands, const Mark& where);
const Expr* comma(Checker& c, const Expr* left, const Expr* right, const Mark& where);

/// A `?:` up to the arm that is being read.
struct OpenChoice {
  Conditional operands{};
  SourceLocation question, firstArm;
  Nesting deadArm;
};

OpenChoice beginChoice(Checker& c, const Expr* test, SourceLocation question);
OpenChoice continueChoice(Checker& c, OpenChoice choice, const Expr* ifTrue, SourceLocation extent);
const Expr* endChoice(Checker& c, OpenChoice choice, const Expr* ifFalse, SourceLocation extent);

const Expr* unaryPlus(Checker& c, const Expr* operand, const Mark& where);
const Expr* negation(Checker& c, const Expr* operand, const Mark& where);
const Expr* complement(Checker& c, const Expr* operand, const Mark& where);
const Expr* logicalNot(Checker& c, const Expr* operand, const Mark& where);

} // namespace brisk::c
