/// Finds the file that an `#include` means.
///
/// A quoted name is first looked for beside each file that is being read, innermost first, as cc65
/// does. Then come the user's folders, the headers built into the compiler, and cc65's.
#pragma once

#include "frontend/preprocessor/preprocessor.h"

namespace brisk {

struct HeaderName {
  std::string text;
  bool isAngled;
};

/// Nothing unless the tokens are exactly `"name"` or `<name>`.
std::optional<HeaderName> asHeaderName(std::span<const Token> tokens);

struct Header {
  std::string path;
  std::string text;
  bool isBuiltIn = false;
  std::size_t nextFolder = 0; ///< Where an `#include_next` in it goes on searching.
};

/// Tries each of `nearFolders`, then the search list from `firstFolder` on.
std::optional<Header> findHeader(const std::string& name, std::span<const std::string> nearFolders,
                                 std::size_t firstFolder, const PreprocessorOptions& options);

/// For a header of ISO C that is left out on purpose, what it would take: "wide characters".
std::optional<std::string_view> featureLackedFor(std::string_view header);

} // namespace brisk
