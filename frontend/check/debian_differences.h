/// Warnings where Debian's cc65 departs from ISO C, so that a project which it used to build would
/// now give another result. They are given only when standing in for that compiler.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// Of an operation, whose result may depend on its operands' being signed.
void checkSignedness(Checker& c, const Binary& operation, const Mark& where);
/// Of a value that is converted to a wider type.
void checkWidening(Checker& c, const Expr& value, CType to);
/// Of a character to which `#pragma charmap` has just given another code.
void checkRemapping(Checker& c, char character, SourceLocation where);

} // namespace brisk::c
