/// Expressions that reach an object or a function: subscripts, members, `*`, `&` and calls.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

const Expr* subscript(Checker& c, const Expr* array, const Expr* index, SourceLocation where);
const Expr* member(Checker& c, const Expr* record, Name name);
const Expr* memberThroughPointer(Checker& c, const Expr* pointer, Name name);
const Expr* dereference(Checker& c, const Expr* pointer, SourceLocation where);
const Expr* addressOf(Checker& c, const Expr* place, SourceLocation where);
const Expr* call(Checker& c, const Expr* callee, std::vector<const Expr*> arguments,
                 SourceLocation where);

/// As `Record::pathTo`, but reports a missing member.
std::vector<const Member*> findMember(Checker& c, CType record, Name name);

} // namespace brisk::c
