/// Macro expansion (C99 6.10.3), a token at a time.
///
/// Replacements wait on a stack, and a macro is disabled while its replacement is there. A name
/// read while its macro is disabled is painted, and never expands, wherever it travels later.
#pragma once

#include "frontend/preprocessor/state.h"

#include <functional>

namespace brisk {

struct PaintableToken : Token {
  bool isPainted = false;
};
using TokenList = std::vector<PaintableToken>;

TokenList unpainted(std::span<const Token> tokens);

class Expander {
public:
  /// Expands `tokens`, and then what `more` gives, if there is such a source.
  Expander(PreprocessorState& state, TokenList tokens, std::function<PaintableToken()> more = {},
           unsigned depth = 0);

  /// Both give `End` for ever once the input is used up.
  PaintableToken next();
  PaintableToken nextUnexpanded();
  /// All that remains, without the `End`.
  TokenList rest();

private:
  struct Pending {
    TokenList tokens;
    Macro* macro = nullptr; ///< Whose replacement this is.
    std::size_t position = 0;
  };

  PaintableToken read();
  bool acceptParenthesis();
  bool expand(Macro& macro, const Token& name);
  std::optional<std::vector<TokenList>> readArguments(const Macro& macro, const Token& name);
  TokenList readPragmaOperator(const Token& name);
  PaintableToken builtInValue(const Macro& macro, const Token& name);

  PreprocessorState* state_;
  std::function<PaintableToken()> more_;
  unsigned depth_;
  std::vector<Pending> pending_;
  /// The spacing before a macro's name, which the next token inherits.
  bool startsLine_ = false;
  bool followsSpace_ = false;
};

/// The tokens of a pragma between `Pragma` and `PragmaEnd`, painted so that they stay as they are.
TokenList pragmaTokens(PreprocessorState& state, SourceLocation where, std::span<const Token> line,
                       unsigned depth = 0);

} // namespace brisk
