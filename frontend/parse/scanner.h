/// Feeds the parser from preprocessing tokens, acting on pragmas as it passes them. Because it can
/// look both ways, it also words syntax errors and finds where to carry on after one.
#pragma once

#include "c_parser.h"
#include "frontend/token.h"

namespace brisk::c {

class Scanner {
public:
  Scanner(std::span<const Token> tokens, Checker& checker) : tokens_(tokens), c(checker) {}

  Parser::symbol_type next();

  // In recovery.cpp. Each concerns the symbol that `next` returned last.
  void reportUnexpected(Parser::symbol_kind_type found,
                        std::span<const Parser::symbol_kind_type> expected);
  void reportMissingSemicolon();
  /// Past the end of the statement or member, or up to the brace that closes its block.
  void skipStatement();
  /// The same at file scope, where no block is open.
  void skipExternal();
  /// Past the brace that closes the innermost open one.
  void skipBraces();

private:
  /// The next token that is no part of a pragma.
  const Token& peek();
  const Token& take();
  bool accept(std::string_view text);
  [[nodiscard]] bool isName(const Token& token) const;
  [[nodiscard]] bool namesType(std::size_t position) const;
  StringLiteral takeQuoted(const Token& first);
  Attributes takeAttributes();
  /// With its parentheses. Empty if the next token opens none.
  std::span<const Token> takeParenthesised();
  /// Reports and passes over what is not supported. True if it ends with an expression.
  bool skipRefused();
  void trackNesting(const Token& token);

  [[nodiscard]] std::size_t statementStart() const;
  /// Whether the token is a name that nothing declares, and no label.
  [[nodiscard]] bool isUnknownName(std::size_t position) const;
  [[nodiscard]] bool isInForClauses() const;
  void rewind();
  void skip();
  void skipToClosingBrace();

  std::span<const Token> tokens_;
  Checker& c;
  std::size_t position_ = 0;
  std::size_t latest_ = 0;     ///< Where the latest symbol began.
  std::size_t previous_ = 0;   ///< Where the one before it ended.
  std::size_t pragmasEnd_ = 0; ///< Those before here have been acted on.
  bool owesClassification_ = false;
  int openBrackets_ = 0;
  /// Where a missing semicolon was last supplied.
  std::optional<std::size_t> repaired_;
  bool resumesInPlace_ = false;
};

} // namespace brisk::c
