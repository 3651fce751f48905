/// Compiles C for a test.
#pragma once

#include "frontend/frontend.h"
#include "frontend/preprocessor/preprocessor.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

namespace brisk {

/// The C files in a folder, in the same order on every run.
inline std::vector<std::string> casesIn(const std::string& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    if (entry.path().extension() == ".c")
      paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

inline std::string repeated(std::string_view text, unsigned count) {
  return std::views::repeat(text, count) | std::views::join | std::ranges::to<std::string>();
}

struct Compiled {
  explicit Compiled(std::string source, const LanguageOptions& options = {},
                    const std::string& path = "test.c") {
    const FileId file = context.sources.add(path, normaliseSource(std::move(source)));
    const Preprocessed text = preprocess(file, {}, options, context.sources, diagnostics);
    module = compileTokens(text.tokens, options, context, diagnostics);
  }

  /// One to a line, without their places.
  [[nodiscard]] std::string messages() const {
    std::string all;
    for (const Diagnostic& diagnostic : diagnostics.all())
      all += diagnostic.message + "\n";
    return all;
  }

  Context context;
  Diagnostics diagnostics;
  std::unique_ptr<Module> module;
};

} // namespace brisk
