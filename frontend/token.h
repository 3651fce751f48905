/// Preprocessing tokens. Keywords and the values of literals are the parser's business.
#pragma once

#include "ir/source.h"

#include <string_view>

namespace brisk {

enum class TokenKind : std::uint8_t {
  Identifier,
  Number,     ///< Any preprocessing number.
  Character,  ///< With its prefix and quotes.
  String,     ///< With its prefix and quotes.
  Punctuator, ///< After preprocessing, digraphs have their usual spelling.
  Pragma,     ///< Opens a `#pragma` or `_Pragma`. Its tokens follow, and then `PragmaEnd`.
  PragmaEnd,
  Other, ///< A stray character.
  End,
};

struct Token {
  TokenKind kind = TokenKind::End;
  bool startsLine = false;
  bool followsSpace = false;
  std::string_view text; ///< Lives as long as the preprocessor that made it.
  SourceLocation location;
};

} // namespace brisk
