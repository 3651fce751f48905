/// The operators that change an object.
#pragma once

#include "frontend/check/operators.h"

namespace brisk::c {

enum class Fixity : std::uint8_t { Prefix, Postfix };

const Expr* assignment(Checker& c, const Expr* target, const Expr* value, const Mark& where);
const Expr* compoundAssignment(Checker& c, Operator op, const Expr* target, const Expr* operand,
                               const Mark& where);
/// `++` for `Operator::Add`, `--` for `Operator::Subtract`.
const Expr* step(Checker& c, Operator op, const Expr* target, Fixity fixity, const Mark& where);

} // namespace brisk::c
