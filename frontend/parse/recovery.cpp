/// Wording syntax errors, and finding where to carry on after one.
#include "frontend/parse/scanner.h"

#include "frontend/parse/vocabulary.h"

#include <algorithm>

namespace brisk::c {

namespace {

using Kind = Parser::symbol_kind;

/// Of all that could come next, the first of these is the likeliest to have been meant.
constexpr auto expectations = std::to_array<std::pair<Parser::symbol_kind_type, std::string_view>>({
    {Kind::S_CASE, "a statement"},
    {Kind::S_CONSTANT, "an expression"},
    {Kind::S_STATIC_ASSERT, "a declaration"},
    {Kind::S_RPAREN, "')'"},
    {Kind::S_RBRACKET, "']'"},
    {Kind::S_NAME, "a name"},
    {Kind::S_SEMICOLON, "';'"},
    {Kind::S_RBRACE, "',' or '}'"},
    {Kind::S_COLON, "':'"},
    {Kind::S_LPAREN, "'('"},
    {Kind::S_WHILE, "'while'"},
    {Kind::S_STRING, "a string"},
    {Kind::S_ASSIGN, "'='"},
});

bool separatesStatements(const Token& token) {
  return token.text == ";" || token.text == "{" || token.text == "}";
}

/// Text that was pasted from a web page brings characters that look like C's own.
std::string_view hintForStray(std::string_view character) {
  if (character == "\u00A0")
    return "; it is a no-break space";
  return character.size() > 1 ? "; it is not ASCII" : "";
}

} // namespace

void Scanner::reportUnexpected(Parser::symbol_kind_type found,
                               std::span<const Parser::symbol_kind_type> expected) {
  const Token& token = tokens_[latest_];
  const auto expects = [&](auto kind) { return std::ranges::contains(expected, kind); };
  const auto* likeliest =
      std::ranges::find_if(expectations, expects, [](const auto& row) { return row.first; });
  const std::string_view wanted =
      likeliest != expectations.end() ? likeliest->second : "something else";
  const bool isKnown = c.scopes.find(token.text) != nullptr;
  if (found == Kind::S_VARIABLE && !isKnown)
    reportUnknownName(c, {token.text, token.location}, true);
  else if (found == Kind::S_VARIABLE)
    c.error(token.location, "'{}' is not a type", token.text);
  else if (found == Kind::S_TYPE && isKnown)
    c.error(token.location, "expected an expression, but '{}' is a type", token.text);
  else if (found == Kind::S_TYPE)
    reportUnknownName(c, {token.text, token.location}, false);
  else if (found == Kind::S_YYUNDEF && (token.text == "\"" || token.text == "'"))
    c.error(token.location, "this quote is not closed on its line");
  else if (found == Kind::S_YYUNDEF)
    c.error(token.location, "stray '{}' in the program{}", token.text, hintForStray(token.text));
  else if (wanted == "a statement" && tokens_[previous_].text == ":" && found != Kind::S_YYEOF)
    c.error(token.location, "a label needs a statement after it: put ';' before '{}'", token.text);
  else if (wanted == "';'" || (wanted == "a declaration" && expects(Kind::S_LBRACKET)) ||
           (wanted == "a name" && tokens_[previous_].text == "}" && token.startsLine))
    reportMissingSemicolon();
  else if (found == Kind::S_YYEOF)
    c.error(tokens_[previous_].location, "the file ends where {} is expected",
            expects(Kind::S_RBRACE) ? "'}'" : wanted);
  else
    c.error(token.location, "expected {} before '{}'", wanted, token.text);
}

void Scanner::reportMissingSemicolon() {
  const Token& token = tokens_[latest_];
  const Token& before = tokens_[previous_];
  if (token.text == "{" || token.location.line == before.location.line) {
    // As in `retrun 0;`, where the fault is the misspelling.
    if (const std::size_t start = statementStart(); c.function && isUnknownName(start))
      reportUnknownName(c, {tokens_[start].text, tokens_[start].location}, false);
    else
      c.error(token.location, "expected ';' before '{}'", token.text);
    return;
  }
  SourceLocation after = before.location;
  after.column += std::exchange(after.length, 1);
  c.error(after, "expected ';' after '{}'", before.text);
  resumesInPlace_ = std::exchange(repaired_, latest_) != latest_;
}

void Scanner::skipStatement() {
  rewind();
  if (std::exchange(resumesInPlace_, false))
    return;
  int parentheses = isInForClauses() ? 1 : 0;
  while (peek().kind != TokenKind::End && peek().text != "}") {
    const std::string_view text = peek().text;
    skip();
    if (parentheses > 0)
      parentheses += (text == "(" ? 1 : 0) - (text == ")" ? 1 : 0);
    if (text == "{")
      skipToClosingBrace();
    const bool endsBlock = text == "{" && (peek().startsLine || peek().text == "}");
    if ((endsBlock || (text == ";" && parentheses == 0)) && peek().text != "else")
      return;
  }
}

void Scanner::skipExternal() {
  skipStatement();
  accept("}");
  openBrackets_ = 0;
}

void Scanner::skipBraces() {
  rewind();
  resumesInPlace_ = false;
  skipToClosingBrace();
}

void Scanner::skipToClosingBrace() {
  for (int depth = 1; depth > 0 && peek().kind != TokenKind::End; skip())
    depth += (peek().text == "{" ? 1 : 0) - (peek().text == "}" ? 1 : 0);
}

std::size_t Scanner::statementStart() const {
  std::size_t start = latest_;
  while (start > 0 && !separatesStatements(tokens_[start - 1]))
    --start;
  return start;
}

bool Scanner::isUnknownName(std::size_t position) const {
  const Token& token = tokens_[position];
  return isName(token) && c.scopes.find(token.text) == nullptr && tokens_[position + 1].text != ":";
}

bool Scanner::isInForClauses() const {
  int depth = 0;
  int semicolons = 0;
  for (std::size_t index = latest_; index > 1 && semicolons <= 2; --index) {
    const std::string_view text = tokens_[index - 1].text;
    if (text == "(" && depth == 0 && tokens_[index - 2].text == "for")
      return true;
    depth = std::max(depth + (text == ")" ? 1 : 0) - (text == "(" ? 1 : 0), 0);
    semicolons += text == ";" ? 1 : 0;
  }
  return false;
}

/// Steps back before the offending symbol, excusing the names that the broken statement held.
void Scanner::rewind() {
  for (std::size_t index = statementStart(); index < latest_; ++index)
    c.excusedNames.insert(tokens_[index].text);
  position_ = latest_;
  owesClassification_ = c.awaitsBareWord = false;
}

void Scanner::skip() { c.excusedNames.insert(take().text); }

} // namespace brisk::c
