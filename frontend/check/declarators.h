/// The types that specifiers and declarators spell.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

Specifiers combined(Checker& c, Specifiers first, const Specifiers& second);
Specifiers typedefSpecifier(Checker& c, Name name);
/// Settles `Specifiers::type`, so that several declarators can share it.
void resolve(Checker& c, Specifiers& specifiers);
/// The specifiers are resolved.
CType typeOf(Checker& c, const Specifiers& specifiers, const Declarator& declarator);
CType typeName(Checker& c, Declared declared);

/// Declares it in the scope of its parameter list.
Symbol* declareParameter(Checker& c, Declared parameter);
/// Takes over the list's scope, which the function's body opens again.
Step endParameters(Checker& c, FunctionStep step, SourceLocation where);

/// Of an array's element, or a member that is not the last of its struct.
void checkFollowable(Checker& c, CType type, SourceLocation where);
Convention defaultConvention(const Checker& c);

inline Declared attributed(Declared declared, Attributes attributes) {
  return {std::move(declared.specifiers), attributed(std::move(declared.declarator), attributes)};
}

} // namespace brisk::c
