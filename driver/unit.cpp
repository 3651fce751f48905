#include "driver/unit.h"

#include "driver/cc65/processors.h"
#include "driver/error.h"
#include "driver/words.h"
#include "frontend/frontend.h"
#include "ir/text/parser.h"

namespace brisk {
namespace {

/// `SOURCE_DATE_EPOCH` is the common way to ask for a reproducible build.
std::tm startTime() {
  std::tm parts{};
  if (const auto fixed = parseNumber(environmentVariable("SOURCE_DATE_EPOCH").value_or(""))) {
    const std::time_t time = *fixed;
    gmtime_r(&time, &parts);
  } else {
    const std::time_t time = std::time(nullptr);
    localtime_r(&time, &parts);
  }
  return parts;
}

/// The macros that the target and the options define.
std::string macrosFor(const Settings& settings) {
  const Standard standard = settings.language.standard;
  std::string text = fmt::format("#define __CC65_STD__ {}\n", static_cast<int>(standard));
  if (standard != Standard::Cc65)
    text += "#define __STDC__ 1\n";
  if (standard == Standard::C99)
    text += "#define __STDC_VERSION__ 199901L\n";
  if (settings.code.level != Level::O0)
    text += "#define __OPT__ 1\n";
  if (!settings.language.signedChars)
    text += "#define __CHAR_UNSIGNED__ 1\n";
  for (const std::string& name : split(settings.code.platform->macros, " "))
    text += fmt::format("#define __{}__ 1\n", name);
  return text;
}

LanguageOptions languageFor(const Settings& settings, const Session& session) {
  LanguageOptions language = settings.language;
  language.flavour = session.toolchain.flavour();
  language.standsInForCc65 = settings.role != Role::Brisk65;
  language.characterMap = characterMapOf(settings.code.platform->characters);
  return language;
}

std::string escapeForMake(std::string_view path) {
  std::string escaped;
  for (const char character : path) {
    if (character == ' ' || character == '#')
      escaped += '\\';
    else if (character == '$')
      escaped += '$';
    escaped += character;
  }
  return escaped;
}

void writeDependencies(const Input& input, const std::string& product,
                       std::span<const IncludedFile> headers) {
  const DependencyOptions& options = input.settings.dependencies;
  const auto write = [&](const std::string& path, bool listsSystemHeaders) {
    if (path.empty())
      return;
    std::string files = escapeForMake(input.path);
    for (const IncludedFile& header : headers)
      if (listsSystemHeaders || !header.isSystem)
        files += ' ' + escapeForMake(header.path);
    // The empty rule keeps make going when a header has been deleted.
    writeOutput(path, fmt::format("{0}:\t{1}\n\n{1}:\n\n",
                                  options.target.empty() ? escapeForMake(product) : options.target,
                                  files));
  };
  write(options.file, false);
  write(options.fullFile, true);
}

FileId addSource(const std::string& path, Session& session) {
  return session.context.sources.add(path, normaliseSource(readInput(path)));
}

Preprocessed preprocessFile(FileId file, const Settings& settings, Session& session) {
  const auto timer = session.statistics.time("preprocess");
  PreprocessorOptions options = settings.preprocessor;
  options.systemPaths = session.toolchain.searchPath("CC65_INC", "include");
  options.prelude.insert(0, macrosFor(settings));
  if (session.toolchain.flavour() == Flavour::Head)
    options.prelude.insert(0, findProcessor(settings.code.cpuName()).macros());
  options.trigraphs = settings.language.standard != Standard::Cc65;
  options.listsMacros = settings.listsMacros();
  options.startTime = startTime();

  Diagnostics diagnostics;
  Preprocessed result = preprocess(file, options, languageFor(settings, session),
                                   session.context.sources, diagnostics);
  session.report(diagnostics, settings);
  return result;
}

Preprocessed preprocessInput(const Input& input, const std::string& product, Session& session) {
  Preprocessed result = preprocessFile(addSource(input.path, session), input.settings, session);
  writeDependencies(input, product, result.includedFiles);
  return result;
}

Unit::Builder builderFor(const Input& input, const std::string& product, Session& session) {
  Context& context = session.context;
  if (input.path.ends_with(".ir"))
    return [&context, file = addSource(input.path, session)](Diagnostics& diagnostics) {
      return parseModule(file, context, diagnostics);
    };
  return [&context, language = languageFor(input.settings, session),
          source = std::make_shared<Preprocessed>(preprocessInput(input, product, session))](
             Diagnostics& diagnostics) {
    return compileTokens(source->tokens, language, context, diagnostics);
  };
}

} // namespace

const Module& Unit::module() {
  if (!module_) {
    Diagnostics alreadyShown;
    module_ = rebuild_(alreadyShown);
  }
  if (!module_)
    throw InternalError(fmt::format("'{}' could be read once, but not twice", name));
  return *module_;
}

std::unique_ptr<Module> Unit::take() {
  module();
  return std::move(module_);
}

Unit loadUnit(const Input& input, const std::string& product, Session& session) {
  Unit::Builder build = builderFor(input, product, session);
  const auto timer = session.statistics.time("front end");
  Diagnostics diagnostics;
  std::unique_ptr<Module> module = build(diagnostics);
  session.report(diagnostics, input.settings);
  return {input.path, input.settings, std::move(module), std::move(build)};
}

std::unique_ptr<Module> compileBuiltIn(const std::string& name, std::string_view text,
                                       const Settings& settings, Session& session) {
  const Settings plain{.code = {.platform = settings.code.platform}};
  const FileId file =
      session.context.sources.add(std::string(builtInFolder) + name, std::string(text));
  Diagnostics diagnostics;
  std::unique_ptr<Module> module =
      compileTokens(preprocessFile(file, plain, session).tokens, languageFor(plain, session),
                    session.context, diagnostics);
  if (!module)
    session.report(diagnostics, plain);
  return module;
}

std::string preprocessToText(const Input& input, const std::string& product, Session& session) {
  const Preprocessed result = preprocessInput(input, product, session);
  return printTokens(result.tokens) +
         (input.settings.listsPredefinedMacros ? result.predefinedMacros : "") +
         (input.settings.listsUserMacros ? result.userMacros : "");
}

} // namespace brisk
