/// Builds the replacement for one use of a macro: arguments, `#` and `##` (C99 6.10.3.1 to 3).
#pragma once

#include "frontend/preprocessor/expander.h"

namespace brisk {

/// `depth` counts the macro calls in whose arguments this one stands.
TokenList substitute(PreprocessorState& state, const Macro& macro, const Token& name,
                     std::span<const TokenList> arguments, unsigned depth);

/// Puts a backslash before each backslash and double quote.
std::string escapeQuotes(std::string_view text);

} // namespace brisk
