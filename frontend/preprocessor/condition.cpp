#include "frontend/preprocessor/condition.h"

#include "frontend/syntax/literals.h"
#include "ir/constant.h"

#include <algorithm>
#include <utility>

namespace brisk {
namespace {

constexpr unsigned operandBits = 64;

/// `value` always lies in the range of its type.
struct Operand {
  mpz_class value;
  bool isUnsigned = false;

  static Operand wrapped(const mpz_class& value, bool isUnsigned) {
    return {isUnsigned ? wrapUnsigned(value, operandBits) : wrapSigned(value, operandBits),
            isUnsigned};
  }
  static Operand truth(bool holds) { return {holds ? 1 : 0}; }
};

/// 0 for a token that is not a binary operator.
int precedenceOf(const Token& token) {
  static constexpr std::pair<std::string_view, int> operators[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  for (const auto& [text, precedence] : operators)
    if (spells(token, text))
      return precedence;
  return 0;
}

Operand shift(const Operand& left, const mpz_class& leftward) {
  const unsigned distance = abs(leftward) > operandBits ? operandBits : leftward.get_ui();
  return Operand::wrapped(leftward < 0 ? mpz_class(left.value >> distance) : left.value << distance,
                          left.isUnsigned);
}

/// Nothing after a division by zero.
std::optional<Operand> apply(std::string_view op, const Operand& left, const Operand& right) {
  if (op == "<<" || op == ">>")
    return shift(left, op == "<<" ? right.value : -right.value);
  const bool isUnsigned = left.isUnsigned || right.isUnsigned;
  const mpz_class a = Operand::wrapped(left.value, isUnsigned).value;
  const mpz_class b = Operand::wrapped(right.value, isUnsigned).value;
  if (op == "&&" || op == "||")
    return Operand::truth(op == "&&" ? a != 0 && b != 0 : a != 0 || b != 0);
  if ((op == "/" || op == "%") && b == 0)
    return std::nullopt;
  switch (op.front()) {
  case '=': return Operand::truth(a == b);
  case '!': return Operand::truth(a != b);
  case '<': return Operand::truth(op == "<" ? a < b : a <= b);
  case '>': return Operand::truth(op == ">" ? a > b : a >= b);
  case '|': return Operand::wrapped(a | b, isUnsigned);
  case '^': return Operand::wrapped(a ^ b, isUnsigned);
  case '&': return Operand::wrapped(a & b, isUnsigned);
  case '+': return Operand::wrapped(a + b, isUnsigned);
  case '-': return Operand::wrapped(a - b, isUnsigned);
  case '*': return Operand::wrapped(a * b, isUnsigned);
  case '/': return Operand::wrapped(a / b, isUnsigned);
  default: return Operand::wrapped(a % b, isUnsigned);
  }
}

std::optional<Operand> literalValue(const Token& token, const LanguageOptions& language,
                                    Diagnostics& diagnostics) {
  if (token.kind == TokenKind::Number) {
    const auto integer = c::readInteger(token, diagnostics);
    if (!integer)
      return std::nullopt;
    return Operand{integer->value,
                   integer->isUnsigned || wrapSigned(integer->value, operandBits) < 0};
  }
  c::StringLiteral literal;
  c::readQuoted(token, language.characterMap, language.flavour, literal, diagnostics);
  if (literal.bytes.size() != 1) {
    diagnostics.error(token.location, "a character constant here must hold one character");
    return std::nullopt;
  }
  const mpz_class code = literal.bytes.front();
  return Operand{language.signedChars ? wrapSigned(code, 8) : code};
}

/// A precedence-climbing parser that computes as it reads. An operand that C does not evaluate
/// is read with `isLive` false, so that a division by zero in it is no error.
class Evaluator {
public:
  struct Failure : std::exception {};

  Evaluator(PreprocessorState& state, const Token& directive, std::span<const Token> expression,
            const HeaderTest& hasHeader)
      : state_(state), hasHeader_(hasHeader), expander_(state, unpainted(expression)),
        end_((expression.empty() ? directive : expression.back()).location) {}

  bool run() {
    take();
    const bool holds = expression(true).value != 0;
    if (next_.kind != TokenKind::End)
      fail(next_, "expected an operator");
    return holds;
  }

  /// Reads what an error left unread, so that no macro stays disabled.
  void finish() { expander_.rest(); }

private:
  Token take() { return std::exchange(next_, expander_.next()); }

  bool accept(std::string_view text) {
    const bool found = spells(next_, text);
    if (found)
      take();
    return found;
  }

  void require(const Token& token, std::string_view text) {
    if (!spells(token, text))
      fail(token, fmt::format("expected '{}'", text));
  }

  [[noreturn]] void fail(const Token& token, std::string_view message) {
    state_.diagnostics.error(token.kind == TokenKind::End ? end_ : token.location,
                             "{} in this condition", message);
    throw Failure();
  }

  template <class Read>
  Operand nested(Read read) {
    if (++depth_ > maxNestingDepth)
      fail(next_, fmt::format("more than {} levels of nesting", maxNestingDepth));
    Operand operand = read();
    --depth_;
    return operand;
  }

  Operand expression(bool isLive) {
    Operand operand = conditional(isLive);
    while (accept(","))
      operand = conditional(isLive);
    return operand;
  }

  Operand conditional(bool isLive) {
    Operand test = binary(1, isLive);
    if (!accept("?"))
      return test;
    const bool holds = test.value != 0;
    const Operand first = nested([&] { return expression(isLive && holds); });
    require(take(), ":");
    const Operand second = nested([&] { return conditional(isLive && !holds); });
    return Operand::wrapped((holds ? first : second).value, first.isUnsigned || second.isUnsigned);
  }

  Operand binary(int leastPrecedence, bool isLive) {
    Operand left = unary(isLive);
    while (precedenceOf(next_) >= leastPrecedence) {
      const Token op = take();
      const bool isSettled = spells(op, left.value == 0 ? "&&" : "||");
      const Operand right = binary(precedenceOf(op) + 1, isLive && !isSettled);
      const auto result = apply(op.text, left, right);
      if (!result && isLive)
        fail(op, "division by zero");
      left = result.value_or(Operand{0, left.isUnsigned || right.isUnsigned});
    }
    return left;
  }

  Operand unary(bool isLive) {
    if (next_.text.size() != 1 || next_.text.find_first_of("+-~!") != 0)
      return primary(isLive);
    const char op = take().text.front();
    Operand operand = nested([&] { return unary(isLive); });
    switch (op) {
    case '-': return Operand::wrapped(-operand.value, operand.isUnsigned);
    case '~': return Operand::wrapped(~operand.value, operand.isUnsigned);
    case '!': return Operand::truth(operand.value == 0);
    default: return operand;
    }
  }

  Operand primary(bool isLive) {
    if (spells(next_, "defined") || spells(next_, "__has_include")) {
      const bool holds = spells(next_, "defined") ? readDefined() : readHasInclude();
      take();
      return Operand::truth(holds);
    }
    const Token token = take();
    if (token.kind == TokenKind::Identifier)
      return {};
    if (token.kind == TokenKind::Number || token.kind == TokenKind::Character) {
      if (auto value = literalValue(token, state_.language, state_.diagnostics))
        return *value;
      throw Failure();
    }
    if (!spells(token, "("))
      fail(token, "expected a value");
    Operand operand = nested([&] { return expression(isLive); });
    require(take(), ")");
    return operand;
  }

  bool readDefined() {
    Token name = expander_.nextUnexpanded();
    const bool isParenthesised = spells(name, "(");
    if (isParenthesised)
      name = expander_.nextUnexpanded();
    if (name.kind != TokenKind::Identifier)
      fail(name, "expected the name of a macro after 'defined'");
    if (isParenthesised)
      require(expander_.nextUnexpanded(), ")");
    return isDefined(state_, name.text);
  }

  bool readHasInclude() {
    require(expander_.next(), "(");
    std::vector<Token> tokens;
    Token token = expander_.next();
    for (; token.kind != TokenKind::End && !spells(token, ")"); token = expander_.nextUnexpanded())
      tokens.push_back(token);
    require(token, ")");
    const auto name = asHeaderName(tokens);
    if (!name)
      fail(next_, "expected \"file\" or <file> after '__has_include'");
    return hasHeader_(*name);
  }

  PreprocessorState& state_;
  const HeaderTest& hasHeader_;
  Expander expander_;
  SourceLocation end_;
  Token next_;
  unsigned depth_ = 0;
};

} // namespace

bool evaluateCondition(PreprocessorState& state, const Token& directive,
                       std::span<const Token> expression, const HeaderTest& hasHeader) {
  Evaluator evaluator(state, directive, expression, hasHeader);
  try {
    return evaluator.run();
  } catch (const Evaluator::Failure&) {
    evaluator.finish();
    return false;
  }
}

bool isDefined(const PreprocessorState& state, std::string_view name) {
  return state.macros.find(name) != nullptr || name == "__has_include";
}

void trackCharacterMap(PreprocessorState& state, std::span<const Token> pragma) {
  // charmap ( index , code ). The parser reports one that is malformed.
  if (pragma.size() != 6 || !spells(pragma.front(), "charmap"))
    return;
  const auto byteAt = [&](std::size_t index) -> std::optional<std::uint8_t> {
    const Token& token = pragma[index];
    Diagnostics unreported;
    const bool isLiteral = token.kind == TokenKind::Number || token.kind == TokenKind::Character;
    const auto operand = isLiteral ? literalValue(token, {}, unreported) : std::nullopt;
    if (!operand || operand->value > 0xFF)
      return std::nullopt;
    return operand->value.get_ui();
  };
  if (const auto index = byteAt(2), code = byteAt(4); index && code)
    state.language.characterMap[*index] = *code;
}

} // namespace brisk
