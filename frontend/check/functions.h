/// Function definitions, with a prototype or in the old style.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// Declares the function and opens the scope of its parameters.
Nesting beginFunction(Checker& c, Declared head);
/// The same, or nothing at all when the declarator lists no names.
Nesting beginOldStyleFunction(Checker& c, Declared head);
Symbol* declareOldStyleParameter(Checker& c, Declared parameter);
void beginBody(Checker& c);
void endFunction(Checker& c, std::vector<const Stmt*> body, SourceLocation end);

} // namespace brisk::c
