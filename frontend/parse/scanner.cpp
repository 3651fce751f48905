#include "frontend/parse/scanner.h"

#include "frontend/parse/pragmas.h"
#include "frontend/parse/vocabulary.h"

#include <algorithm>

namespace brisk::c {

namespace {

struct Refusal {
  std::string_view keyword;
  std::string_view feature;
  enum class Shape : std::uint8_t { Word, WithOperand, Expression } shape = Shape::Word;
};

constexpr auto refusals = std::to_array<Refusal>({
    {"_Complex", "complex numbers"},
    {"_Imaginary", "complex numbers"},
    {"_Atomic", "atomics"},
    {"_Thread_local", "threads"},
    {"_Generic", "generic selections", Refusal::Shape::Expression},
    {"_Alignas", "alignments", Refusal::Shape::WithOperand},
    {"_Alignof", "alignments", Refusal::Shape::Expression},
});

bool startsAttributes(const Token& token) {
  return token.text == "__attribute__" || token.text == "__attribute";
}

int nestingOf(const Token& token) { return token.text == "(" ? 1 : token.text == ")" ? -1 : 0; }

} // namespace

Parser::symbol_type Scanner::next() {
  if (std::exchange(owesClassification_, false)) {
    const SourceLocation where = tokens_[latest_].location;
    if (std::exchange(c.awaitsBareWord, false))
      return Parser::make_BARE_WORD(where);
    return namesType(latest_) ? Parser::make_TYPE(where) : Parser::make_VARIABLE(where);
  }
  previous_ = position_ == 0 ? 0 : position_ - 1;
  if (skipRefused())
    return Parser::make_CONSTANT(c.invalid(), tokens_[latest_].location);
  const Token& token = take();
  const SourceLocation where = token.location;
  switch (token.kind) {
  case TokenKind::End: return Parser::make_YYEOF(where);
  case TokenKind::String: return Parser::make_STRING(takeQuoted(token), where);
  case TokenKind::Character:
    return Parser::make_CONSTANT(characterConstant(c, takeQuoted(token), where), where);
  case TokenKind::Number: {
    const NumberLiteral number = readNumber(token, c.types, c.diagnostics);
    return Parser::make_CONSTANT(c.constant(number.value, number.type, where), where);
  }
  default: break;
  }
  if (auto symbol = fixedSymbol(token, c.options.standard)) {
    trackNesting(token);
    return std::move(*symbol);
  }
  if (token.kind != TokenKind::Identifier)
    return Parser::make_YYUNDEF(where);
  if (startsAttributes(token))
    return Parser::make_ATTRIBUTE(takeAttributes(), where);
  owesClassification_ = true;
  return Parser::make_NAME({token.text, where}, where);
}

const Token& Scanner::peek() {
  while (tokens_[position_].kind == TokenKind::Pragma) {
    const std::span<const Token> rest = tokens_.subspan(position_ + 1);
    const std::size_t length =
        std::ranges::find(rest, TokenKind::PragmaEnd, &Token::kind) - rest.begin() + 1;
    if (position_ >= pragmasEnd_)
      applyPragma(c, rest.first(length));
    position_ += length + 1;
    pragmasEnd_ = std::max(pragmasEnd_, position_);
  }
  return tokens_[position_];
}

const Token& Scanner::take() {
  const Token& token = peek();
  if (token.kind != TokenKind::End)
    ++position_;
  return token;
}

bool Scanner::accept(std::string_view text) {
  const bool matches = peek().text == text;
  if (matches)
    take();
  return matches;
}

bool Scanner::isName(const Token& token) const {
  return token.kind == TokenKind::Identifier && !startsAttributes(token) &&
         !fixedSymbol(token, c.options.standard);
}

bool Scanner::namesType(std::size_t position) const {
  const std::string_view name = tokens_[position].text;
  if (const Symbol* symbol = c.scopes.find(name))
    return symbol->kind == SymbolKind::Typedef;
  // An unknown name is meant as a type before another name, or before `*` as a statement begins.
  const Token& following = tokens_[position + 1];
  if (following.text == "*")
    return position == statementStart();
  return isName(following);
}

StringLiteral Scanner::takeQuoted(const Token& first) {
  StringLiteral literal;
  readQuoted(first, c.settings.characterMap, c.options.flavour, literal, c.diagnostics);
  while (first.kind == TokenKind::String && peek().kind == TokenKind::String)
    readQuoted(take(), c.settings.characterMap, c.options.flavour, literal, c.diagnostics);
  return literal;
}

Attributes Scanner::takeAttributes() {
  Attributes attributes;
  const std::span<const Token> list = takeParenthesised();
  if (list.size() < 2 || list[1].text != "(")
    c.error(list.size() < 2 ? peek().location : list[1].location,
            "expected '((' after '__attribute__'");
  for (int depth = 0; const Token& token : list) {
    depth += nestingOf(token);
    if (depth != 2 || token.kind != TokenKind::Identifier)
      continue;
    if (token.text == "noreturn" || token.text == "__noreturn__")
      attributes.isNoReturn = true;
    else if (token.text == "unused" || token.text == "__unused__")
      attributes.mayBeUnused = true;
    else
      c.warn("unknown-attribute", token.location, "the attribute '{}' is ignored", token.text);
  }
  return attributes;
}

std::span<const Token> Scanner::takeParenthesised() {
  if (peek().text != "(")
    return {};
  const std::size_t start = position_;
  int depth = 0;
  do
    depth += nestingOf(take());
  while (depth > 0 && peek().kind != TokenKind::End);
  return tokens_.subspan(start, position_ - start);
}

bool Scanner::skipRefused() {
  while (true) {
    const Token& token = peek();
    latest_ = position_;
    const auto refusal = std::ranges::find(refusals, token.text, &Refusal::keyword);
    if (refusal == refusals.end())
      return false;
    c.error(take().location, "{} are not supported", refusal->feature);
    if (refusal->shape != Refusal::Shape::Word)
      takeParenthesised();
    if (refusal->shape == Refusal::Shape::Expression)
      return true;
  }
}

void Scanner::trackNesting(const Token& token) {
  if (token.text == "(" || token.text == "[" || token.text == "{")
    c.limitDepth(++openBrackets_, deepestNesting, "brackets", token.location);
  else if (token.text == ")" || token.text == "]" || token.text == "}")
    openBrackets_ = std::max(openBrackets_ - 1, 0);
}

} // namespace brisk::c
