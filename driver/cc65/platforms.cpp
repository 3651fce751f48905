#include "driver/cc65/platforms.h"

#include "driver/error.h"
#include "driver/words.h"

#include <algorithm>

namespace brisk {
namespace {

using enum CharacterSet;

constexpr std::string_view commodoreBasic = "$1C-$8F";
constexpr std::string_view unusedByApple = "$06-$09,$EB-$EF,$FA-$FD";

constexpr Platform table[] = {
    {"agat", "AGAT", "6502", Agat},
    {"apple2", "APPLE2", "6502", Ascii, unusedByApple},
    {"apple2enh", "APPLE2 APPLE2ENH", "65C02", Ascii, unusedByApple},
    {"apple3", "APPLE3"},
    {"atari", "ATARI", "6502", Atascii},
    {"atari2600", "ATARI2600"},
    {"atari5200", "ATARI5200", "6502", Atascii},
    {"atari7800", "ATARI7800"},
    {"atarixl", "ATARI ATARIXL", "6502", Atascii},
    {"atmos", "ATMOS"},
    {"bbc", "BBC"},
    {"c128", "CBM C128", "6502", Petscii, commodoreBasic, true},
    {"c16", "CBM C16", "6502", Petscii},
    {"c64", "CBM C64", "6502", Petscii, commodoreBasic, true},
    {"c65", "CBM C65", "4510", Petscii},
    {"cbm510", "CBM CBM510", "6502", Petscii},
    {"cbm610", "CBM CBM610", "6502", Petscii},
    {"creativision", "CREATIVISION"},
    {"cx16", "CBM CX16", "65C02", Petscii},
    {"gamate", "GAMATE"},
    {"geos-apple", "GEOS GEOS_APPLE", "65C02"},
    {"geos-c-da", "GEOS GEOS_CBM"},
    {"geos-c-in", "GEOS GEOS_CBM"},
    {"geos-c-in128", "GEOS GEOS_CBM"},
    {"geos-c-prn", "GEOS GEOS_CBM"},
    {"geos-cbm", "GEOS GEOS_CBM"},
    {"kim1", "KIM1"},
    {"lunix", "LUNIX"},
    {"lynx", "LYNX", "65SC02"},
    {"mega65", "CBM MEGA65", "45GS02", Petscii},
    {"module", ""},
    {"nes", "NES", "6502", Ascii, "$1C-$61,$77-$FF"},
    {"none", ""},
    {"osic1p", "OSIC1P", "6502", OhioScientific},
    {"pce", "PCE", "HuC6280"},
    {"pet", "CBM PET", "6502", Petscii},
    {"plus4", "CBM C16 PLUS4", "6502", Petscii},
    {"rp6502", "RP6502", "65C02"},
    {"sim6502", "SIM6502"},
    {"sim65c02", "SIM65C02", "65C02"},
    {"supervision", "SUPERVISION", "65SC02"},
    {"sym1", "SYM1"},
    {"telestrat", "TELESTRAT"},
    {"vic20", "CBM VIC20", "6502", Petscii, commodoreBasic, true},
};

using Changes = std::initializer_list<std::pair<std::uint8_t, std::uint8_t>>;

CharacterMap changed(CharacterMap map, Changes changes) {
  for (const auto& [from, to] : changes)
    map[from] = to;
  return map;
}

CharacterMap petscii() {
  CharacterMap map = identityCharacterMap();
  for (unsigned letter = 0; letter < 26; ++letter) {
    map['a' + letter] = 0x41 + letter;
    map['A' + letter] = 0xC1 + letter;
  }
  for (unsigned code = 0xC0; code < 0xE0; ++code)
    map[code] = code - 0x60;
  for (const auto& [one, other] : Changes{{'\b', 0x14}, {'\n', '\r'}, {'\v', 0x11}, {'\f', 0x93}})
    std::swap(map[one], map[other]);
  return changed(map, {{'\\', 0xBF},
                       {'_', 0xA4},
                       {'`', 0xAD},
                       {'{', 0xB3},
                       {'|', 0xDD},
                       {'}', 0xAB},
                       {'~', 0xB1},
                       {0x7F, 0xDF}});
}

/// From KOI8-R: its Latin and Cyrillic letters, and the few graphics that the Agat has.
CharacterMap agat() {
  CharacterMap map = identityCharacterMap();
  for (unsigned code = ' '; code <= '~'; ++code)
    map[code] = code < '`' ? code + 0x80 : code - 0x20;
  for (unsigned code = 0x7F; code < 0xC0; ++code)
    map[code] = map[' '];
  for (unsigned code = 0xC0; code < 0xE0; ++code)
    map[code] = code - 0x60;
  return changed(map, {{0x80, 0x1B}, {0x81, 0x5C}, {0x82, 0x10}, {0x83, 0x12}, {0x84, 0x1D},
                       {0x85, 0x1F}, {0x86, 0x13}, {0x87, 0x1C}, {0x88, 0x11}, {0x89, 0x1E},
                       {0x8A, 0x14}, {0x8C, 0x02}, {0x8D, 0x5F}, {0x95, 0x9E}, {0x96, 0x04},
                       {0x98, 0x3C}, {0x99, 0x3E}, {0x9C, 0x30}, {0x9D, 0x32}, {0x9F, 0x2F},
                       {0xA3, 0x0F}, {0xB3, 0x9F}});
}

} // namespace

std::span<const Platform> platforms() { return table; }

const Platform& findPlatform(std::string_view name) {
  const std::string lower = lowered(name == "geos" ? "geos-cbm" : name);
  const auto* found = std::ranges::find(table, lower, &Platform::name);
  if (found == std::end(table))
    throw DriverError("there is no target '{}'; --list-targets shows them", name);
  return *found;
}

bool hasAmpleRam(const Platform& platform) {
  constexpr std::string_view ample[] = {"apple2", "apple2enh", "atari",   "atarixl",
                                        "atmos",  "c128",      "c64",     "cx16",
                                        "plus4",  "sim6502",   "sim65c02"};
  return std::ranges::contains(ample, platform.name);
}

CharacterMap characterMapOf(CharacterSet characters) {
  const CharacterMap ascii = identityCharacterMap();
  switch (characters) {
  case Petscii: return petscii();
  case Atascii: return changed(ascii, {{'\a', 0xFD}, {'\t', 0x7F}, {'\n', 0x9B}, {'\f', 0x7D}});
  case OhioScientific: return changed(ascii, {{'|', '}'}, {'}', '|'}, {'~', 0x7F}, {0x7F, '~'}});
  case Agat: return agat();
  case Ascii: break;
  }
  return ascii;
}

} // namespace brisk
