/// Declarations of objects, functions and typedefs: their linkage, storage and place in memory.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// A declaration, as far as it has been read.
struct Declaration {
  Specifiers specifiers;
  Symbol* latest = nullptr;
  std::vector<const Stmt*> statements; ///< What initialises its automatic objects.
};

Declaration declare(Checker& c, Declared declared);
Declaration declareNext(Checker& c, Declaration declaration, Declarator declarator);
Declaration endDeclarator(Checker& c, Declaration declaration);
Declaration endDeclarator(Checker& c, Declaration declaration,
                          const InitializerSyntax& initializer);
/// Specifiers without a declarator.
const Stmt* declareNothing(Checker& c, const Specifiers& specifiers);
/// As `extern int name();`.
void declareImplicitly(Checker& c, Name name);

const Expr* compoundLiteral(Checker& c, CType type, const InitializerSyntax& initializer,
                            SourceLocation where);
void staticAssertion(Checker& c, const Expr* test, const StringLiteral& message,
                     SourceLocation where);

/// Records the definition of a function or a static object, in the segment now in force.
void define(Checker& c, Symbol& symbol);
/// Completes tentative definitions, and checks what only the end of the file can show.
void endUnit(Checker& c);

} // namespace brisk::c
