/// Keywords and punctuators, as the grammar knows them.
#pragma once

#include "c_parser.h"
#include "frontend/token.h"

namespace brisk::c {

/// Empty when the token is neither.
std::optional<Parser::symbol_type> fixedSymbol(const Token& token, Standard standard);

} // namespace brisk::c
