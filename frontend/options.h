/// The choices that decide what a C file means.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace brisk {

/// Debian's cc65 and its git head lay out enums and bit-fields differently.
enum class Flavour : std::uint8_t { Debian, Head };

/// What `--standard` chooses. The ISO standards free cc65's keywords without underscores, and C89
/// allows calls of undeclared functions.
enum class Standard : std::uint8_t { C89, C99, Cc65 };

/// The target's code for each source character.
using CharacterMap = std::array<std::uint8_t, 256>;

constexpr CharacterMap identityCharacterMap() {
  CharacterMap map{};
  for (unsigned code = 0; code < map.size(); ++code)
    map[code] = static_cast<std::uint8_t>(code);
  return map;
}

struct LanguageOptions {
  Flavour flavour = Flavour::Debian;
  Standard standard = Standard::Cc65;
  CharacterMap characterMap = identityCharacterMap();
  /// Whether to warn where the installed cc65 would give another result.
  bool standsInForCc65 = false;
  bool signedChars = false;
  bool allCdecl = false;
  bool staticLocals = false;
  bool writableStrings = false;
  /// Empty for cc65's standard segments.
  std::string codeSegment, rodataSegment, dataSegment, bssSegment;
};

} // namespace brisk
