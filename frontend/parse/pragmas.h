/// cc65's pragmas.
#pragma once

#include "frontend/check/checker.h"
#include "frontend/token.h"

namespace brisk::c {

/// Acts on the tokens that follow `#pragma`, of which the last is `PragmaEnd`.
void applyPragma(Checker& c, std::span<const Token> tokens);

} // namespace brisk::c
