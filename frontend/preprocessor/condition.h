/// The expression of an `#if` (C99 6.10.1), in the 64 bits of `intmax_t` and `uintmax_t`.
#pragma once

#include "frontend/preprocessor/expander.h"
#include "frontend/preprocessor/headers.h"

namespace brisk {

using HeaderTest = std::function<bool(const HeaderName&)>;

/// False after an error. `hasHeader` answers `__has_include`.
bool evaluateCondition(PreprocessorState& state, const Token& directive,
                       std::span<const Token> expression, const HeaderTest& hasHeader);

/// The value of `defined name`.
bool isDefined(const PreprocessorState& state, std::string_view name);

/// Follows `#pragma charmap`, given the tokens between `Pragma` and `PragmaEnd`.
void trackCharacterMap(PreprocessorState& state, std::span<const Token> pragma);

} // namespace brisk
