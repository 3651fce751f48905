#include "frontend/preprocessor/preprocessor.h"

#include "frontend/preprocessor/condition.h"
#include "frontend/preprocessor/directives.h"
#include "frontend/preprocessor/lexeme.h"

#include <array>

namespace brisk {
namespace {

/// The macros that every target and option leaves as they are.
std::string predefinedMacros(const PreprocessorOptions& options, Flavour flavour) {
  // Each is what that cc65 says of itself, though both are version 2.19.
  const unsigned version = flavour == Flavour::Debian ? 0x320 : 0x213;
  std::array<char, 80> clock{};
  std::strftime(clock.data(), clock.size(),
                "#define __DATE__ \"%b %e %Y\"\n#define __TIME__ \"%H:%M:%S\"\n",
                &options.startTime);
  return fmt::format("#define __BRISK65__ 1\n"
                     "#define __CC65__ {}\n"
                     "#define __CC65_STD_C89__ 0\n"
                     "#define __CC65_STD_C99__ 1\n"
                     "#define __CC65_STD_CC65__ 2\n"
                     "#define __STDC_HOSTED__ 1\n"
                     "#define __STDC_NO_ATOMICS__ 1\n"
                     "#define __STDC_NO_COMPLEX__ 1\n"
                     "#define __STDC_NO_THREADS__ 1\n"
                     "#define __STDC_NO_VLA__ 1\n{}",
                     version, clock.data());
}

void collect(PreprocessorState& state, Expander& expander) {
  std::vector<Token>& tokens = state.result.tokens;
  std::size_t pragmaStart = 0;
  do {
    Token& token = tokens.emplace_back(expander.next());
    if (token.kind == TokenKind::Punctuator)
      token.text = usualSpelling(token.text);
    else if (token.kind == TokenKind::Pragma)
      pragmaStart = tokens.size();
    else if (token.kind == TokenKind::PragmaEnd)
      trackCharacterMap(state, {&tokens[pragmaStart], &token});
  } while (tokens.back().kind != TokenKind::End);
}

/// Whether the two would read back as something else if nothing stood between them.
bool wouldMerge(const Token& left, const Token& right) {
  const std::string joined = std::string(left.text).append(right.text);
  return joined == ".." || scanLexeme(joined).text.size() != left.text.size();
}

} // namespace

Preprocessed preprocess(FileId file, const PreprocessorOptions& options,
                        const LanguageOptions& language, Sources& sources,
                        Diagnostics& diagnostics) {
  Preprocessed result;
  PreprocessorState state{options, language, sources, diagnostics, result};
  DirectiveReader reader(state);
  Expander expander(state, {}, [&] { return reader.next(); });
  try {
    reader.enter(file);
    const FileId prelude = sources.add(
        "<command line>", predefinedMacros(options, language.flavour) + options.prelude);
    reader.enter(prelude);
    collect(state, expander);
    if (options.listsMacros)
      for (const Macro* macro : state.macros.defined())
        (macro->name.location.file == prelude ? result.predefinedMacros : result.userMacros) +=
            definitionOf(*macro);
  } catch (const PreprocessingAbandoned&) {
    result.tokens.assign(1, Token{});
  }
  return result;
}

std::string printTokens(std::span<const Token> tokens) {
  std::string text;
  const Token* previous = nullptr; // On the same line.
  for (const Token& token : tokens) {
    const bool isMarker = token.text.empty();
    if ((token.startsLine || isMarker) && !text.empty() && text.back() != '\n') {
      text += '\n';
      previous = nullptr;
    }
    if (isMarker) {
      text += token.kind == TokenKind::Pragma ? "#pragma " : "";
      continue;
    }
    if (token.startsLine)
      text.append(token.location.column - 1, ' ');
    else if (previous != nullptr && (token.followsSpace || wouldMerge(*previous, token)))
      text += ' ';
    text += token.text;
    previous = &token;
  }
  return text;
}

} // namespace brisk
