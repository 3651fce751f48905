#include "frontend/syntax/literals.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace brisk::c {

namespace {

constexpr std::string_view hexDigits = "0123456789abcdefABCDEF";

NumberLiteral readFloat(const Token& token, const TypeTable& types, Diagnostics& diagnostics) {
  const std::string text = lowerCase(token.text);
  char* end = nullptr;
  const float value = std::strtof(text.c_str(), &end);
  const std::string_view suffix = end;
  const bool lacksExponent = text.starts_with("0x") && !text.contains('p');
  if (lacksExponent || !(suffix.empty() || suffix == "f" || suffix == "l")) {
    diagnostics.error(token.location, "'{}' is not a valid floating constant", token.text);
    return {};
  }
  if (std::isinf(value))
    diagnostics.warning("const-overflow", token.location, "'{}' is too large for a float",
                        token.text);
  const Rank suffixed = suffix == "f" ? Rank::Float : Rank::LongDouble;
  return {types.arithmetic(suffix.empty() ? Rank::Double : suffixed),
          std::bit_cast<std::uint32_t>(value)};
}

bool readSuffix(std::string_view text, IntegerSpelling& integer) {
  integer.isUnsigned = text.starts_with('u') || text.ends_with('u');
  if (integer.isUnsigned)
    text = text.substr(text.starts_with('u') ? 1 : 0, text.size() - 1);
  if (text != "l" && text != "ll")
    return text.empty();
  integer.rank = text == "l" ? Rank::Long : Rank::LongLong;
  return true;
}

CType firstTypeHolding(const IntegerSpelling& integer, const TypeTable& types) {
  for (const Rank rank : {Rank::Int, Rank::Long}) {
    if (rank < integer.rank)
      continue;
    if (!integer.isUnsigned && types.arithmetic(rank).holds(integer.value))
      return types.arithmetic(rank);
    const bool mayBeUnsigned = integer.isUnsigned || !integer.isDecimal;
    if (mayBeUnsigned && types.arithmetic(rank, false).holds(integer.value))
      return types.arithmetic(rank, false);
  }
  const CType widest = types.arithmetic(Rank::LongLong);
  return types.arithmetic(Rank::LongLong, !integer.isUnsigned && widest.holds(integer.value));
}

struct Character {
  unsigned code;
  bool isNumeric = false;
};

/// Takes up to `limit` of the given digits from the front of `text`.
Character takeDigits(std::string_view& text, std::string_view digits, int base, std::size_t limit) {
  const std::size_t length = std::min({text.find_first_not_of(digits), text.size(), limit});
  const unsigned long code =
      std::strtoul(std::string(text.substr(0, length)).c_str(), nullptr, base);
  text.remove_prefix(length);
  return {static_cast<unsigned>(std::min(code, 0x100UL)), true};
}

/// `text` starts after the backslash.
Character takeEscape(std::string_view& text, SourceLocation where, Diagnostics& diagnostics) {
  constexpr std::string_view letters = "abfnrtv\\'\"?";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"?";
  const char letter = text.front();
  if (letter >= '0' && letter <= '7')
    return takeDigits(text, hexDigits.substr(0, 8), 8, 3);
  text.remove_prefix(1);
  if (const std::size_t index = letters.find(letter); index != std::string_view::npos)
    return {static_cast<unsigned char>(meanings[index])};
  if (text.find_first_of(hexDigits) == 0) {
    if (letter == 'x' || letter == 'X')
      return takeDigits(text, hexDigits, 16, text.size());
    if (letter == 'u' || letter == 'U')
      return takeDigits(text, hexDigits, 16, letter == 'u' ? 4 : 8);
  }
  diagnostics.error(where, "'\\{}' is not a valid escape sequence", letter);
  return {static_cast<unsigned char>(letter)};
}

} // namespace

std::string lowerCase(std::string_view text) {
  std::string result(text);
  for (char& letter : result)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

std::optional<IntegerSpelling> readInteger(const Token& token, Diagnostics& diagnostics) {
  const std::string text = lowerCase(token.text);
  const std::string digits = text.substr(0, text.find_last_not_of("ul") + 1);
  IntegerSpelling integer{.isDecimal = !text.starts_with('0')};
  // With base 0, GMP reads C's prefixes and cc65's `0b`.
  if (!readSuffix(text.substr(digits.size()), integer) || digits == "0x" || digits == "0b" ||
      integer.value.set_str(digits, 0) != 0)
    diagnostics.error(token.location, "'{}' is not a valid integer constant", token.text);
  else if (mpz_sizeinbase(integer.value.get_mpz_t(), 2) > 64)
    diagnostics.error(token.location, "this constant does not fit in 64 bits");
  else
    return integer;
  return std::nullopt;
}

NumberLiteral readNumber(const Token& token, const TypeTable& types, Diagnostics& diagnostics) {
  const bool isHex = token.text.starts_with("0x") || token.text.starts_with("0X");
  const bool isFloat = token.text.find_first_of(isHex ? ".pP" : ".eE") != std::string_view::npos;
  if (isFloat)
    return readFloat(token, types, diagnostics);
  const auto integer = readInteger(token, diagnostics);
  return integer ? NumberLiteral{firstTypeHolding(*integer, types), integer->value}
                 : NumberLiteral{};
}

void readQuoted(const Token& token, const CharacterMap& map, Flavour flavour, StringLiteral& into,
                Diagnostics& diagnostics) {
  // `wchar_t` is `char`, so the prefix `L` changes nothing.
  const std::size_t start = token.text.find_first_of("'\"") + 1;
  std::string_view text = token.text.substr(start, token.text.size() - start - 1);
  while (!text.empty()) {
    Character character{static_cast<unsigned char>(text.front())};
    text.remove_prefix(1);
    if (character.code == '\\' && !text.empty())
      character = takeEscape(text, token.location, diagnostics);
    if (character.code > 0xFF)
      diagnostics.error(token.location, "an escape sequence here does not fit in a byte");
    const auto code = static_cast<std::uint8_t>(character.code);
    into.source += static_cast<char>(code);
    into.bytes.push_back(character.isNumeric && flavour == Flavour::Head ? code : map[code]);
  }
}

} // namespace brisk::c
