#include "frontend/preprocessor/substitution.h"

#include "frontend/preprocessor/lexeme.h"

namespace brisk {
namespace {

class Substitution {
public:
  Substitution(PreprocessorState& state, const Macro& macro, const Token& name,
               std::span<const TokenList> arguments, unsigned depth)
      : state_(state), macro_(macro), name_(name), arguments_(arguments), depth_(depth),
        expanded_(arguments.size()) {}

  TokenList run() {
    for (const Macro::Item& item : macro_.body) {
      if (!item.joinsPrevious)
        operandStart_ = result_.size();
      if (!item.parameter)
        append(item, {{fromBody(item.token)}});
      else if (item.isStringified)
        append(item, {{stringify(item)}});
      else if (followsElidableComma(item))
        appendAfterComma(item);
      else if (item.joinsPrevious || item.joinsNext)
        append(item, arguments_[*item.parameter]);
      else
        append(item, expanded(*item.parameter));
    }
    return std::move(result_);
  }

private:
  void charge(std::size_t size) {
    state_.expansionSize += size;
    if (state_.expansionSize <= maxExpansionSize)
      return;
    SourceLocation use = name_.location;
    use.expansion = ExpansionId::None;
    state_.abandon(use, "the macros in this file expand to more than {} tokens", maxExpansionSize);
  }

  /// The token takes the place of the macro's name, and remembers its place in the body.
  PaintableToken fromBody(const Token& token) {
    SourceLocation spelling = token.location;
    spelling.expansion = name_.location.expansion;
    PaintableToken placed{token};
    placed.location = name_.location;
    placed.location.expansion = state_.sources.addExpansion({std::string(name_.text), spelling});
    return placed;
  }

  const TokenList& expanded(unsigned parameter) {
    auto& tokens = expanded_[parameter];
    if (!tokens) {
      charge(arguments_[parameter].size());
      tokens = Expander(state_, arguments_[parameter], {}, depth_ + 1).rest();
    }
    return *tokens;
  }

  PaintableToken stringify(const Macro::Item& item) {
    std::string text = "\"";
    for (const Token& token : arguments_[*item.parameter]) {
      if (token.followsSpace && text.size() > 1)
        text += ' ';
      if (token.kind == TokenKind::String || token.kind == TokenKind::Character)
        text += escapeQuotes(token.text);
      else
        text += token.text;
    }
    text += '"';
    PaintableToken literal = fromBody(item.token);
    if (!respell(literal, text)) {
      state_.diagnostics.error(literal.location, "'#' gives {}, which is not a string", text);
      respell(literal, "\"\"");
    }
    return literal;
  }

  /// False, changing nothing, unless `text` is exactly one token.
  bool respell(PaintableToken& token, std::string text) {
    charge(text.size());
    const Lexeme lexeme = scanLexeme(text);
    if (lexeme.role != Lexeme::Token || lexeme.text.size() != text.size())
      return false;
    token.kind = lexeme.kind;
    token.text = state_.result.text.emplace_back(std::move(text));
    token.isPainted = false;
    return true;
  }

  /// GNU C's `, ## __VA_ARGS__` joins nothing, but drops the comma before an empty list.
  [[nodiscard]] bool followsElidableComma(const Macro::Item& item) const {
    return macro_.isVariadic && *item.parameter + 1 == arguments_.size() && item.joinsPrevious &&
           result_.size() > operandStart_ && spells(result_.back(), ",");
  }

  void appendAfterComma(const Macro::Item& item) {
    if (arguments_.back().empty())
      result_.pop_back();
    operandStart_ = result_.size();
    append(item, arguments_.back());
  }

  void append(const Macro::Item& item, std::span<const PaintableToken> tokens) {
    charge(tokens.size() + 1);
    if (!item.joinsPrevious)
      followsSpace_ |= item.token.followsSpace;
    if (tokens.empty())
      return;
    // An empty argument on the left of `##` leaves nothing to join.
    const bool hasLeftOperand = result_.size() > operandStart_;
    if (!hasLeftOperand || !join(item, tokens.front()))
      result_.emplace_back(tokens.front()).followsSpace = followsSpace_;
    followsSpace_ = false;
    result_.append_range(tokens.subspan(1));
  }

  bool join(const Macro::Item& item, const Token& right) {
    PaintableToken& left = result_.back();
    const SourceLocation where = fromBody(item.token).location;
    if (!respell(left, std::string(left.text).append(right.text))) {
      state_.diagnostics.error(where, "'##' gives '{}{}', which is not one token", left.text,
                               right.text);
      return false;
    }
    left.location = where;
    return true;
  }

  PreprocessorState& state_;
  const Macro& macro_;
  const Token& name_;
  std::span<const TokenList> arguments_;
  unsigned depth_;
  std::vector<std::optional<TokenList>> expanded_; ///< Each argument is expanded at most once.
  TokenList result_;
  std::size_t operandStart_ = 0; ///< Where the current chain of `##` operands began.
  bool followsSpace_ = false;    ///< Kept across empty arguments.
};

} // namespace

TokenList substitute(PreprocessorState& state, const Macro& macro, const Token& name,
                     std::span<const TokenList> arguments, unsigned depth) {
  return Substitution(state, macro, name, arguments, depth).run();
}

std::string escapeQuotes(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    if (character == '\\' || character == '"')
      escaped += '\\';
    escaped += character;
  }
  return escaped;
}

} // namespace brisk
