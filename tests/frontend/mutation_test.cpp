/// Feeds damaged copies of the project's own samples to the preprocessor and both parsers.
#include "ir/text/parser.h"
#include "ir/text/printer.h"
#include "ir/verifier.h"
#include "tests/frontend/compiled.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include <random>

namespace brisk {

namespace {

/// Changes a text a word or a symbol at a time.
class Mutator {
public:
  Mutator(std::string_view text, unsigned seed) : random_(seed) {
    for (const char letter : text) {
      if (pieces_.empty() || !isWordLetter(letter) || !isWordLetter(pieces_.back().back()))
        pieces_.emplace_back();
      pieces_.back() += letter;
    }
  }

  std::string mutant() {
    std::vector<std::string> pieces = pieces_;
    for (std::size_t changes = 1 + below(3); changes != 0; --changes) {
      std::size_t at = below(pieces.size());
      while (pieces_[at] == " ")
        at = below(pieces.size());
      pieces[at] = replacementFor(pieces_[at]);
    }
    return fmt::format("{}", fmt::join(pieces, ""));
  }

private:
  static bool isWordLetter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  }
  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// Most often a piece of the same kind, since that gets past the grammar.
  std::string replacementFor(const std::string& piece) {
    constexpr std::array edges{"0", "255", "256", "65535", "65536", "18446744073709551616"};
    const std::size_t start = below(pieces_.size());
    const auto other = pieces_.begin() + static_cast<std::ptrdiff_t>(start);
    switch (below(10)) {
    case 0: return "";
    case 1: return piece + static_cast<char>(below(256));
    case 2: return edges.at(below(edges.size()));
    case 3: {
      const auto length = static_cast<std::ptrdiff_t>(std::min(below(20), pieces_.size() - start));
      return fmt::format("{} {}", fmt::join(other, other + length, ""), piece);
    }
    default:
      const auto similar = std::find_if(other, pieces_.end(), [&](const std::string& candidate) {
        return candidate != " " && isWordLetter(candidate[0]) == isWordLetter(piece[0]);
      });
      return similar != pieces_.end() ? *similar : piece;
    }
  }

  std::mt19937 random_;
  std::vector<std::string> pieces_;
};

void checkOutcome(const Module* module, const Diagnostics& diagnostics) {
  CHECK((module != nullptr || diagnostics.hasErrors()));
  for (const Diagnostic& diagnostic : diagnostics.all())
    if (!diagnostic.where.isKnown())
      FAIL_CHECK("no place for: " << diagnostic.message);
  if (const auto fault = module != nullptr ? verify(*module) : std::nullopt)
    FAIL_CHECK(fault->message);
}

/// No test can count on the place of cc65's headers, so their functions are declared by being used.
std::string withoutSystemHeaders(std::string source) {
  for (std::size_t at = 0; (at = source.find("#include <")) != std::string::npos;)
    source.replace(at, 2, "//");
  return source;
}

void checkMutantsOf(const std::string& path, unsigned count) {
  const std::string source = withoutSystemHeaders(readFile(path).value());
  Mutator ofSource(source, Catch::rngSeed());
  for (unsigned trial = 0; trial < count; ++trial) {
    const std::string text = ofSource.mutant();
    CAPTURE(path, text);
    const Compiled compiled(text, {}, path);
    checkOutcome(compiled.module.get(), compiled.diagnostics);
  }

  const Compiled original(source, {}, path);
  if (original.module == nullptr)
    return;
  Mutator ofIr(printModule(*original.module), Catch::rngSeed());
  for (unsigned trial = 0; trial < count; ++trial) {
    const std::string text = ofIr.mutant();
    CAPTURE(path, text);
    Context context;
    Diagnostics diagnostics;
    const auto module = parseModule(context.sources.add("test.ir", text), context, diagnostics);
    checkOutcome(module.get(), diagnostics);
  }
}

void checkMutants(unsigned countForEach) {
  for (const char* folder :
       {"tests/frontend/diagnostics", "tests/programs/language", "tests/programs/assembly"})
    for (const std::string& path : casesIn(folder))
      checkMutantsOf(path, countForEach);
}

} // namespace

TEST_CASE("damaged C and IR give either valid IR or a located error") { checkMutants(30); }

TEST_CASE("many more damaged files, chosen by --rng-seed", "[.long]") { checkMutants(1000); }

} // namespace brisk
