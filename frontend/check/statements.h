/// Statements and labels.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

Nesting beginScope(Checker& c, SourceLocation where);
const Stmt* makeStatement(Checker& c, Stmt::Node node, SourceLocation where);
const Stmt* compound(Checker& c, std::vector<const Stmt*> statements, SourceLocation where);
const Stmt* expressionStatement(Checker& c, const Expr* expression, SourceLocation where);
/// `close` is the parenthesis after the condition.
const Stmt* ifStatement(Checker& c, If parts, SourceLocation where, SourceLocation close);

Nesting beginLoop(Checker& c);
/// `start` is the first clause of a `for`, or null.
const Stmt* loopStatement(Checker& c, const Stmt* start, Loop parts, SourceLocation where);
Nesting beginSwitch(Checker& c, const Expr* value);
const Stmt* endSwitch(Checker& c, const Stmt* body, SourceLocation where);

const Label* namedLabel(Checker& c, Name name);
const Label* caseLabel(Checker& c, const Expr* value, SourceLocation where);
const Label* defaultLabel(Checker& c, SourceLocation where);
const Stmt* labeled(Checker& c, const Label* label, const Stmt* statement);

const Stmt* gotoStatement(Checker& c, Name label);
const Label& useLabel(Checker& c, Name name);
/// `&&name`. It is only a number, which `goto *` looks up.
const Expr* labelAddress(Checker& c, Name name, SourceLocation where);
const Stmt* computedGoto(Checker& c, const Expr* target, SourceLocation where);
const Stmt* continueStatement(Checker& c, SourceLocation where);
const Stmt* breakStatement(Checker& c, SourceLocation where);
const Stmt* returnStatement(Checker& c, const Expr* value, SourceLocation where);

} // namespace brisk::c
