/// Warnings about text that is legal, but seldom says what its writer meant.
#pragma once

#include "frontend/check/operators.h"

namespace brisk::c {

/// An expression, with its outermost operator unless parentheses hide that.
struct Infix {
  const Expr* value = nullptr;
  std::optional<Operator> op;
};

/// As `binary`, and warns where the operators bind in a surprising order.
Infix infix(Checker& c, Operator op, Infix left, Infix right, const Mark& where);
const Expr* parenthesised(Checker& c, const Expr* expression);
/// Of the condition of an `if` or a loop.
void checkTest(Checker& c, const Expr& test);
/// `close` is the parenthesis after the condition.
void checkBody(Checker& c, const If& statement, SourceLocation close);

} // namespace brisk::c
