/// Expressions that reach an object or a function: subscripts, members, `*`, `&` and calls.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

const Expr* subscript(Checker& c, const Expr* array, const Expr* index, SourceLocation where);
/// `object` is the text before the `.` or `->`.
const Expr* member(Checker& c, const Expr* record, Name name, SourceLocation object);
const Expr* memberThroughPointer(Checker& c, const Expr* pointer, Name name, SourceLocation object);
const Expr* dereference(Checker& c, const Expr* pointer, SourceLocation where);
const Expr* addressOf(Checker& c, const Expr* place, SourceLocation where);
const Expr* call(Checker& c, const Expr* callee, std::vector<const Expr*> arguments,
                 SourceLocation where);

/// As `Record::pathTo`, but reports a missing member.
std::vector<const Member*> findMember(Checker& c, CType record, Name name,
                                      SourceLocation object = {});

} // namespace brisk::c
