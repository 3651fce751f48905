/// Warnings about expressions that are legal, but bite on a machine with bytes and a 16-bit `int`.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// Of a `Binary`, before it is folded.
void checkOperation(Checker& c, const Expr& operation);
void checkShiftCount(Checker& c, const Expr& count, CType shifted);
/// Of a value that is converted as if by assignment.
void checkNarrowing(Checker& c, const Expr& value, CType to);
/// Of a case label, and the value that its switch tests.
void checkCase(Checker& c, const mpz_class& label, const Expr& value, SourceLocation where);
/// Of an expression that stands as a statement.
void checkDiscarded(Checker& c, const Expr& expression);
/// Of a function's result.
void checkReturned(Checker& c, const Expr& value);

} // namespace brisk::c
