/// The values of numbers, character constants and strings.
#pragma once

#include "frontend/options.h"
#include "frontend/token.h"
#include "frontend/types/type_table.h"
#include "ir/diagnostics.h"

namespace brisk::c {

/// An integer by its value, a float by its bits. The type is invalid after an error.
struct NumberLiteral {
  CType type;
  mpz_class value;
};

/// Without the final zero.
struct StringLiteral {
  std::string source;              ///< With its escapes resolved.
  std::vector<std::uint8_t> bytes; ///< The same in the target's character set.
};

/// An integer as it is written, before it is given a type.
struct IntegerSpelling {
  mpz_class value;
  bool isDecimal = true;
  bool isUnsigned = false;
  Rank rank = Rank::Int;
};

/// Empty after an error.
std::optional<IntegerSpelling> readInteger(const Token& token, Diagnostics& diagnostics);
NumberLiteral readNumber(const Token& token, const TypeTable& types, Diagnostics& diagnostics);

/// Appends what stands between the quotes of a string or a character constant.
void readQuoted(const Token& token, const CharacterMap& map, Flavour flavour, StringLiteral& into,
                Diagnostics& diagnostics);

std::string lowerCase(std::string_view text);

} // namespace brisk::c
