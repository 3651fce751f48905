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

const Expr* binary(Checker& c, Operator op, const Expr* left, const Expr* right,
                   SourceLocation where);
/// Of a pointer and an integer, both values.
const Expr* offsetPointer(Checker& c, Offset offset, SourceLocation where);
const Expr* logical(Checker& c, Logical operands, SourceLocation where);
const Expr* conditional(Checker& c, Conditional operands, SourceLocation where);
const Expr* comma(Checker& c, const Expr* left, const Expr* right, SourceLocation where);

const Expr* unaryPlus(Checker& c, const Expr* operand, SourceLocation where);
const Expr* negation(Checker& c, const Expr* operand, SourceLocation where);
const Expr* complement(Checker& c, const Expr* operand, SourceLocation where);
const Expr* logicalNot(Checker& c, const Expr* operand, SourceLocation where);

} // namespace brisk::c
