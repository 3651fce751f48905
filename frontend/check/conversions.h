/// The conversions that C makes without being asked.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// Reads an object; makes a pointer of an array or a function.
const Expr* valueOf(Checker& c, const Expr* expression);
/// The value after the integer promotions.
const Expr* promoted(Checker& c, const Expr* expression);
/// Converts a value that is known to be convertible.
const Expr* convert(Checker& c, const Expr* value, CType to, bool isExplicit = false);
/// Converts as assignment does. `purpose` ends a message, as "in an argument" does.
const Expr* convertForAssignment(Checker& c, const Expr* expression, CType to,
                                 std::string_view purpose);
/// The value of something that is tested against zero.
const Expr* condition(Checker& c, const Expr* expression);
/// Empty after an error. `what` is such as "an array's size".
std::optional<mpz_class> integerConstant(Checker& c, const Expr* expression, std::string_view what);

bool isNullPointerConstant(const Expr& value);

} // namespace brisk::c
