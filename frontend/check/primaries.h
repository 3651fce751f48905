/// Names, literals, casts and `sizeof`.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

const Expr* reference(Checker& c, Name name);
/// A name before "(", which C89 declares if need be.
const Expr* calledName(Checker& c, Name name);
const Expr* characterConstant(Checker& c, const StringLiteral& characters, SourceLocation where);
const Expr* stringLiteral(Checker& c, StringLiteral text, SourceLocation where);
const Expr* registers(Checker& c, Rank rank, SourceLocation where);
const Expr* cast(Checker& c, CType type, const Expr* operand, SourceLocation where);
const Expr* sizeOf(Checker& c, CType type, SourceLocation where);
const Expr* sizeOf(Checker& c, const Expr* operand, SourceLocation where);

/// Puts the string literals from `firstSymbol` on that have no place yet in the segments now in
/// force. cc65 does that at the end of the file, or under `local-strings` after each function.
void placeStrings(Checker& c, std::size_t firstSymbol);
/// Reports, once, a name that nothing declares, and suggests a type or else a value.
void reportUnknownName(Checker& c, Name name, bool isType);

} // namespace brisk::c
