#include "frontend/frontend.h"

#include "frontend/lower/lower.h"
#include "frontend/parse/scanner.h"

namespace brisk {

std::unique_ptr<Module> compileTokens(std::span<const Token> tokens, const LanguageOptions& options,
                                      Context& context, Diagnostics& diagnostics) {
  const unsigned errorsBefore = diagnostics.errorCount();
  const auto isClean = [&] { return diagnostics.errorCount() == errorsBefore; };
  c::Unit unit;
  c::Checker checker(unit, options, diagnostics);
  c::Scanner scanner(tokens, checker);
  try {
    if (c::Parser(scanner, checker).parse() == 0)
      endUnit(checker);
  } catch (const c::Abandoned&) {
    return nullptr;
  }
  std::unique_ptr<Module> module = isClean() ? lower(unit, context, diagnostics) : nullptr;
  return isClean() ? std::move(module) : nullptr;
}

} // namespace brisk
