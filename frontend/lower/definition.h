/// Turns one function's tree into IR.
#pragma once

#include "frontend/lower/globals.h"
#include "ir/diagnostics.h"

namespace brisk::c {

void lowerDefinition(const Symbol& symbol, const FunctionDefinition& definition, Globals& globals,
                     Diagnostics& diagnostics);

} // namespace brisk::c
