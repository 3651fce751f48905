/// The C preprocessor: a source file in, the tokens that the parser sees out.
#pragma once

#include "frontend/options.h"
#include "frontend/preprocessor/lexer.h"

#include <ctime>
#include <optional>
#include <span>

namespace brisk {

/// Limits that turn runaway input into an error instead of a crash.
inline constexpr unsigned maxIncludeDepth = 200;
/// Of macro calls inside arguments, and of parentheses and operators in an `#if`.
inline constexpr unsigned maxNestingDepth = 256;
/// The tokens that expansion may make for one file. Each byte that `#` or `##` makes counts too.
inline constexpr std::size_t maxExpansionSize = std::size_t{1} << 23;

struct PreprocessorOptions {
  /// Searched in order, before the compiler's own headers.
  std::vector<std::string> includePaths;
  /// cc65's headers, searched last.
  std::vector<std::string> systemPaths;
  /// Directives that run before the file, such as the `#define` of a `-D`.
  std::string prelude;
  bool trigraphs = false;
  bool listsMacros = false;
  /// What `__DATE__` and `__TIME__` tell.
  std::tm startTime{};
};

struct IncludedFile {
  std::string path;
  bool isSystem; ///< Named in angle brackets.
};

struct Preprocessed {
  std::vector<Token> tokens; ///< The last is `End`.
  std::vector<IncludedFile> includedFiles;
  TextPool text;
  /// Under `listsMacros`, a `#define` line for each macro that stands at the end, in order of name.
  /// Those of the prelude count as predefined.
  std::string predefinedMacros, userMacros;
};

/// Nothing when the path does not name a file that can be read.
std::optional<std::string> readFile(const std::string& path);

/// The text of `file` must have been through `normaliseSource`.
Preprocessed preprocess(FileId file, const PreprocessorOptions& options,
                        const LanguageOptions& language, Sources& sources,
                        Diagnostics& diagnostics);

/// Source text that reads back as the same tokens, on the same lines but for blank ones.
std::string printTokens(std::span<const Token> tokens);

} // namespace brisk
