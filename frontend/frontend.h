/// C source in, one IR module out.
#pragma once

#include "frontend/options.h"
#include "frontend/token.h"
#include "ir/diagnostics.h"
#include "ir/module.h"

#include <memory>
#include <span>

namespace brisk {

/// Parses, checks and lowers a preprocessed file, whose last token is `End`. Null after an error.
std::unique_ptr<Module> compileTokens(std::span<const Token> tokens, const LanguageOptions& options,
                                      Context& context, Diagnostics& diagnostics);

} // namespace brisk
