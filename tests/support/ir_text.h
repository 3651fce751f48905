/// Lets a unit test write its module as text.
#pragma once

#include "ir/text/parser.h"

#include <catch2/catch.hpp>

namespace brisk {

/// Fails the test if the text is malformed.
inline std::unique_ptr<Module> parseText(Context& context, std::string text) {
  Diagnostics diagnostics;
  auto module = parseModule(context.sources.add("test.ir", std::move(text)), context, diagnostics);
  for (const Diagnostic& diagnostic : diagnostics.all())
    FAIL("line " << diagnostic.where.line << ": " << diagnostic.message);
  return module;
}

} // namespace brisk
