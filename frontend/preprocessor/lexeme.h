/// Cuts one token, space or comment from the front of a text. The rules are in grammar/c_lexer.re.
#pragma once

#include "frontend/token.h"

namespace brisk {

struct Lexeme {
  enum Role : std::uint8_t { Token, Space, LineEnd, OpenComment };

  Role role;
  TokenKind kind; ///< Of a token.
  std::string_view text;
};

/// The longest lexeme that `text` starts with. A NUL must follow the text, as in a `std::string`.
Lexeme scanLexeme(std::string_view text);

} // namespace brisk
