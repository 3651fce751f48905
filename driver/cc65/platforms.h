/// The machines that `-t` names.
#pragma once

#include "frontend/options.h"

#include <span>
#include <string_view>

namespace brisk {

enum class CharacterSet : std::uint8_t { Ascii, Petscii, Atascii, OhioScientific, Agat };

struct Platform {
  std::string_view name;
  std::string_view macros; ///< Each `X` in the list defines `__X__`.
  std::string_view cpu = "6502";
  CharacterSet characters = CharacterSet::Ascii;
  /// Zero page outside the stock linker config that the system's ROM and cc65's library can spare.
  std::string_view spareZeroPage;
  /// Whether those bytes hold another program's state, and so must be put back on exit.
  bool restoresZeroPage = false;
};

std::span<const Platform> platforms();

/// Throws a `DriverError` when there is none of that name.
const Platform& findPlatform(std::string_view name);

/// Whether its stock config gives a program 32 KB or more.
bool hasAmpleRam(const Platform& platform);

CharacterMap characterMapOf(CharacterSet characters);

} // namespace brisk
