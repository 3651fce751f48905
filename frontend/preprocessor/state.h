/// What the parts of the preprocessor share while they work on one translation unit.
#pragma once

#include "frontend/preprocessor/macro.h"
#include "frontend/preprocessor/preprocessor.h"

#include <map>

namespace brisk {

/// Thrown once an error is reported after which further messages would only be noise.
struct PreprocessingAbandoned : std::exception {};

/// What `#line` says of a file. It changes `__FILE__` and `__LINE__`, but not diagnostics.
struct PresumedPlace {
  std::string quotedName; ///< Empty for the real one.
  long lineOffset = 0;
};

struct PreprocessorState {
  const PreprocessorOptions& options;
  /// A copy, since `#pragma charmap` changes the value of character constants in `#if`.
  LanguageOptions language;
  Sources& sources;
  Diagnostics& diagnostics;
  Preprocessed& result;

  MacroTable macros{diagnostics};
  std::map<FileId, PresumedPlace> presumedPlaces;
  std::size_t expansionSize = 0;
  unsigned counter = 0; ///< The next value of `__COUNTER__`.

  template <class... Args>
  [[noreturn]] void abandon(SourceLocation where, fmt::format_string<Args...> text,
                            Args&&... args) {
    diagnostics.error(where, text, std::forward<Args>(args)...);
    throw PreprocessingAbandoned();
  }
};

} // namespace brisk
