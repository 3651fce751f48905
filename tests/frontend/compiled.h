/// Compiles C for a test.
#pragma once

#include "frontend/frontend.h"
#include "frontend/preprocessor/preprocessor.h"

namespace brisk {

struct Compiled {
  explicit Compiled(std::string source, const LanguageOptions& options = {}) {
    const FileId file = context.sources.add("test.c", normaliseSource(std::move(source)));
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
