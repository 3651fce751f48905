#include "frontend/preprocessor/expander.h"

#include "frontend/preprocessor/substitution.h"

#include <algorithm>
#include <utility>

namespace brisk {
namespace {

/// The inverse of `#`.
std::string destringify(std::string_view literal) {
  std::string text;
  for (auto at = literal.find('"') + 1; at + 1 < literal.size(); ++at) {
    if (literal[at] == '\\' && (literal[at + 1] == '\\' || literal[at + 1] == '"'))
      ++at;
    text += literal[at];
  }
  return text;
}

} // namespace

TokenList unpainted(std::span<const Token> tokens) {
  TokenList list;
  list.reserve(tokens.size());
  for (const Token& token : tokens)
    list.push_back({token});
  return list;
}

TokenList pragmaTokens(PreprocessorState& state, SourceLocation where, std::span<const Token> line,
                       unsigned depth) {
  // Only cc65's git head expands macros here, and then only in the arguments.
  const auto arguments = state.language.flavour == Flavour::Head
                             ? std::ranges::find(line, "(", &Token::text)
                             : line.end();
  TokenList tokens = unpainted({line.begin(), arguments});
  tokens.append_range(Expander(state, unpainted({arguments, line.end()}), {}, depth + 1).rest());
  for (PaintableToken& token : tokens) {
    token.isPainted = true;
    token.startsLine = false;
  }
  const SourceLocation end = tokens.empty() ? where : tokens.back().location;
  tokens.insert(tokens.begin(), {{.kind = TokenKind::Pragma, .location = where}});
  tokens.push_back({{.kind = TokenKind::PragmaEnd, .location = end}});
  return tokens;
}

Expander::Expander(PreprocessorState& state, TokenList tokens, std::function<PaintableToken()> more,
                   unsigned depth)
    : state_(&state), more_(std::move(more)), depth_(depth) {
  if (depth > maxNestingDepth && !tokens.empty())
    state.abandon(tokens.front().location, "macro calls are nested more than {} deep",
                  maxNestingDepth);
  pending_.push_back({std::move(tokens)});
}

PaintableToken Expander::read() {
  for (; !pending_.empty(); pending_.pop_back()) {
    Pending& top = pending_.back();
    if (top.position < top.tokens.size())
      return top.tokens[top.position++];
    if (top.macro != nullptr)
      top.macro->isExpanding = false;
  }
  return more_ ? more_() : PaintableToken{};
}

PaintableToken Expander::nextUnexpanded() {
  PaintableToken token = read();
  if (token.kind == TokenKind::Identifier && !token.isPainted) {
    const Macro* macro = state_->macros.find(token.text);
    token.isPainted = macro != nullptr && macro->isExpanding;
  }
  return token;
}

PaintableToken Expander::next() {
  for (;;) {
    PaintableToken token = read();
    token.startsLine |= std::exchange(startsLine_, false);
    token.followsSpace |= std::exchange(followsSpace_, false);
    if (token.kind != TokenKind::Identifier || token.isPainted)
      return token;
    Macro* macro = state_->macros.find(token.text);
    token.isPainted = macro != nullptr && macro->isExpanding;
    if (macro == nullptr || token.isPainted || !expand(*macro, token))
      return token;
    startsLine_ = token.startsLine;
    followsSpace_ = token.followsSpace;
  }
}

TokenList Expander::rest() {
  TokenList tokens;
  for (PaintableToken token = next(); token.kind != TokenKind::End; token = next())
    tokens.push_back(token);
  return tokens;
}

bool Expander::acceptParenthesis() {
  const PaintableToken token = read();
  if (spells(token, "("))
    return true;
  pending_.push_back({{token}});
  return false;
}

/// False when the name turns out not to be a use of the macro.
bool Expander::expand(Macro& macro, const Token& name) {
  std::vector<TokenList> arguments;
  switch (macro.kind) {
  case Macro::Line:
  case Macro::File:
  case Macro::Counter: pending_.push_back({{builtInValue(macro, name)}}); return true;
  case Macro::PragmaOperator: pending_.push_back({readPragmaOperator(name)}); return true;
  case Macro::Object: break;
  case Macro::Function:
    if (!acceptParenthesis())
      return false;
    auto given = readArguments(macro, name);
    if (!given)
      return true;
    arguments = std::move(*given);
  }
  pending_.push_back({substitute(*state_, macro, name, arguments, depth_), &macro});
  macro.isExpanding = true;
  return true;
}

std::optional<std::vector<TokenList>> Expander::readArguments(const Macro& macro,
                                                              const Token& name) {
  const std::size_t wanted = macro.parameters.size();
  std::vector<TokenList> arguments(1);
  for (int nesting = 0;;) {
    PaintableToken token = nextUnexpanded();
    if (token.kind == TokenKind::End) {
      state_->diagnostics.error(name.location, "the arguments of macro '{}' have no closing ')'",
                                name.text);
      return std::nullopt;
    }
    token.startsLine = false;
    nesting += spells(token, "(") ? 1 : spells(token, ")") ? -1 : 0;
    if (nesting < 0)
      break;
    if (nesting == 0 && spells(token, ",") && (!macro.isVariadic || arguments.size() != wanted))
      arguments.emplace_back();
    else
      arguments.back().push_back(token);
  }

  if (wanted == 0 && arguments.size() == 1 && arguments.front().empty())
    arguments.clear();
  if (macro.isVariadic && arguments.size() + 1 == wanted)
    arguments.emplace_back();
  if (arguments.size() == wanted)
    return arguments;
  const std::size_t least = wanted - (macro.isVariadic ? 1 : 0);
  state_->diagnostics
      .error(name.location, "macro '{}' takes {}{} argument{}, but is given {}", name.text,
             macro.isVariadic ? "at least " : "", least, least == 1 ? "" : "s", arguments.size())
      .note(macro.name.location, "it is defined here");
  return std::nullopt;
}

TokenList Expander::readPragmaOperator(const Token& name) {
  // Expanding the operand recurses, which `_Pragma(_Pragma(...` must not do without end.
  if (++depth_ > maxNestingDepth)
    state_->abandon(name.location, "'_Pragma' is nested more than {} deep", maxNestingDepth);
  const bool isOpen = spells(next(), "(");
  const Token literal = isOpen ? next() : Token{};
  const bool isValid = literal.kind == TokenKind::String && spells(next(), ")");
  --depth_;
  if (!isValid) {
    state_->diagnostics.error(name.location, "'_Pragma' takes one string in parentheses");
    return {};
  }

  TextPool& pool = state_->result.text;
  Diagnostics unlocated;
  Lexer lexer(FileId::None, pool.emplace_back(destringify(literal.text)), false, pool, unlocated);
  for (const Diagnostic& problem : unlocated.all())
    state_->diagnostics.error(literal.location, "{}", problem.message);
  std::vector<Token> line;
  while (lexer.peek().kind != TokenKind::End)
    line.emplace_back(lexer.take()).location = literal.location;
  return pragmaTokens(*state_, name.location, line, depth_);
}

PaintableToken Expander::builtInValue(const Macro& macro, const Token& name) {
  const PresumedPlace& place = state_->presumedPlaces[name.location.file];
  std::string text;
  if (macro.kind == Macro::Counter)
    text = std::to_string(state_->counter++);
  else if (macro.kind == Macro::Line)
    text = std::to_string(name.location.line + place.lineOffset);
  else if (place.quotedName.empty())
    text = '"' + escapeQuotes(state_->sources.name(name.location.file)) + '"';
  else
    text = place.quotedName;
  return {{.kind = macro.kind == Macro::File ? TokenKind::String : TokenKind::Number,
           .text = state_->result.text.emplace_back(std::move(text)),
           .location = name.location}};
}

} // namespace brisk
