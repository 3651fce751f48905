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

  CharacterMap characterMap;
  Setting<Segment> code, rodata, data, bss;
  Setting<bool> signedChars, staticLocals, writableStrings, localStrings, registerAddresses;
  Setting<Wrapper> wrapper;
  /// By the warning's name. One that is absent is on.
  std::map<std::string, Setting<bool>, std::less<>> warnings;
};

} // namespace brisk::c
