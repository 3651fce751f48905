/// Splits the IR's text into the grammar's tokens. The rules are in grammar/ir_lexer.re.
#pragma once

#include "ir_parser.h"

namespace brisk::irtext {

class Lexer {
public:
  /// The text must outlive the lexer.
  Lexer(const std::string& text, FileId file);

  /// Every line that is not blank ends with a newline token, even the last.
  Parser::symbol_type next();

private:
  using Cursor = const unsigned char*;

  Parser::symbol_type scan();
  [[nodiscard]] SourceLocation here() const;
  [[nodiscard]] std::string spelling() const { return {start_, cursor_}; }
  [[nodiscard]] Name name(Cursor begin, Cursor end) const;

  FileId file_;
  Cursor start_, cursor_, limit_, lineStart_;
  std::uint32_t line_ = 1;
  bool isLineBlank_ = true;
};

} // namespace brisk::irtext
