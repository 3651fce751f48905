/// What cc65's pragmas change in the course of a file.
#pragma once

#include "frontend/options.h"
#include "frontend/syntax/expression.h"

#include <map>
#include <vector>

namespace brisk::c {

/// A value with the stack that `push` and `pop` work on.
template <class T>
struct Setting {
  T value{};
  std::vector<T> saved;
};

struct Segment {
  std::string name; ///< Empty for the standard segment.
  bool isZeroPage = false;
};

struct Settings {
  explicit Settings(const LanguageOptions& options)
      : characterMap(options.characterMap), code{{options.codeSegment}},
        rodata{{options.rodataSegment}}, data{{options.dataSegment}}, bss{{options.bssSegment}},
        signedChars{options.signedChars}, staticLocals{options.staticLocals},
        writableStrings{options.writableStrings} {}

  /// Each is on at first, but for `error`, which makes errors of the others.
  Setting<bool>& warning(const std::string& name) {
    return warnings.try_emplace(name, Setting<bool>{name != "error"}).first->second;
  }

  CharacterMap characterMap;
  Setting<Segment> code, rodata, data, bss;
  Setting<bool> signedChars, staticLocals, writableStrings, localStrings, registerAddresses;
  Setting<Wrapper> wrapper;
  std::map<std::string, Setting<bool>> warnings;
};

} // namespace brisk::c
