#include "frontend/preprocessor/directives.h"

#include "frontend/preprocessor/condition.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <ranges>
#include <utility>

namespace brisk {
namespace {

/// The same for every path to a file.
std::string identityOf(const std::string& path) {
  std::error_code failure;
  const auto canonical = std::filesystem::canonical(path, failure);
  return failure ? path : canonical.string();
}

std::optional<int> asDigitSequence(const Token& token) {
  int value = 0;
  const char* end = std::to_address(token.text.end());
  const auto [stop, failure] = std::from_chars(std::to_address(token.text.begin()), end, value);
  return stop == end && failure == std::errc{} ? std::optional(value) : std::nullopt;
}

} // namespace

void DirectiveReader::enter(FileId file, std::size_t nextFolder) {
  if (const std::string_view text = state_.sources.text(file);
      text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    state_.abandon({file, 1, 1}, "this file is in UTF-16; save it as UTF-8");
  files_.push_back({Lexer(file, state_.sources.text(file), state_.options.trigraphs,
                          state_.result.text, state_.diagnostics),
                    std::filesystem::path(state_.sources.name(file)).parent_path(), nextFolder});
}

PaintableToken DirectiveReader::next() {
  while (pragma_.empty()) {
    OpenFile& file = files_.back();
    const Token token = file.lexer.take();
    if (token.kind == TokenKind::End) {
      for (const Conditional& open : std::exchange(file.conditionals, {}))
        state_.diagnostics.error(open.opening.location, "this '#{}' has no '#endif'",
                                 open.opening.text);
      if (files_.size() == 1)
        return {token};
      files_.pop_back();
    } else if (token.startsLine && usualSpelling(token.text) == "#") {
      if (!file.lexer.peek().startsLine)
        carryOut({file.lexer.take(), file.lexer.takeRestOfLine()});
    } else if (file.isActive()) {
      return {token};
    }
  }
  const PaintableToken token = pragma_.front();
  pragma_.pop_front();
  return token;
}

void DirectiveReader::carryOut(const Directive& directive) {
  struct Handler {
    std::string_view name;
    void (DirectiveReader::*run)(const Directive&);
    bool runsWhenSkipping = false;
  };
  static constexpr Handler handlers[] = {
      {"if", &DirectiveReader::openConditional, true},
      {"ifdef", &DirectiveReader::openConditional, true},
      {"ifndef", &DirectiveReader::openConditional, true},
      {"elif", &DirectiveReader::continueConditional, true},
      {"else", &DirectiveReader::continueConditional, true},
      {"endif", &DirectiveReader::continueConditional, true},
      {"define", &DirectiveReader::define},
      {"undef", &DirectiveReader::undefine},
      {"include", &DirectiveReader::include},
      {"include_next", &DirectiveReader::include},
      {"line", &DirectiveReader::setLine},
      {"error", &DirectiveReader::report},
      {"warning", &DirectiveReader::report},
      {"pragma", &DirectiveReader::pragma},
  };
  const Token& name = directive.name;
  const auto* handler = std::ranges::find(handlers, name.text, &Handler::name);
  const bool isActive = files_.back().isActive();
  if (handler != std::end(handlers)) {
    if (isActive || handler->runsWhenSkipping)
      (this->*handler->run)(directive);
  } else if (isActive && name.kind != TokenKind::Number) {
    // A number opens one of the line markers that other preprocessors leave in their output.
    state_.diagnostics.error(name.location, "there is no directive '#{}'", name.text);
  }
}

void DirectiveReader::openConditional(const Directive& directive) {
  OpenFile& file = files_.back();
  const bool isActive = file.isActive() && holds(directive);
  file.conditionals.push_back({directive.name, isActive, isActive || !file.isActive()});
}

void DirectiveReader::continueConditional(const Directive& directive) {
  const Token& name = directive.name;
  auto& conditionals = files_.back().conditionals;
  if (conditionals.empty()) {
    state_.diagnostics.error(name.location, "this '#{}' has no '#if'", name.text);
    return;
  }
  if (spells(name, "endif")) {
    conditionals.pop_back();
    return;
  }
  Conditional& conditional = conditionals.back();
  if (conditional.hasElse)
    state_.diagnostics.error(name.location, "'#{}' cannot follow '#else'", name.text)
        .note(conditional.opening.location, "the conditional starts here");
  conditional.hasElse |= spells(name, "else");
  conditional.isActive = !conditional.isDecided && (conditional.hasElse || holds(directive));
  conditional.isDecided |= conditional.isActive;
}

bool DirectiveReader::holds(const Directive& directive) {
  if (!directive.name.text.ends_with("def"))
    return evaluateCondition(state_, directive.name, directive.operands,
                             [&](const HeaderName& name) { return find(name, false).has_value(); });
  if (!namesMacro(directive))
    return false;
  warnOfExtraTokens(directive, 1);
  return isDefined(state_, directive.operands.front().text) == spells(directive.name, "ifdef");
}

bool DirectiveReader::namesMacro(const Directive& directive) {
  const bool isEmpty = directive.operands.empty();
  const Token& first = isEmpty ? directive.name : directive.operands.front();
  if (!isEmpty && first.kind == TokenKind::Identifier && !spells(first, "defined"))
    return true;
  state_.diagnostics.error(first.location, "'#{}' needs the name of a macro", directive.name.text);
  return false;
}

void DirectiveReader::warnOfExtraTokens(const Directive& directive, std::size_t expected) {
  if (directive.operands.size() > expected)
    state_.diagnostics.warning("extra-tokens", directive.operands[expected].location,
                               "the rest of this '#{}' is ignored", directive.name.text);
}

void DirectiveReader::define(const Directive& directive) {
  if (namesMacro(directive))
    state_.macros.define(directive.operands);
}

void DirectiveReader::undefine(const Directive& directive) {
  if (!namesMacro(directive))
    return;
  warnOfExtraTokens(directive, 1);
  state_.macros.undefine(directive.operands.front().text);
}

std::vector<Token> DirectiveReader::expandedOperands(const Directive& directive) {
  const TokenList tokens = Expander(state_, unpainted(directive.operands)).rest();
  return {tokens.begin(), tokens.end()};
}

std::optional<Header> DirectiveReader::find(const HeaderName& name, bool isNext) const {
  std::vector<std::string> nearFolders;
  if (!name.isAngled && !isNext)
    nearFolders.assign_range(files_ | std::views::reverse |
                             std::views::transform(&OpenFile::folder));
  return findHeader(name.text, nearFolders, isNext ? files_.back().nextFolder : 0, state_.options);
}

std::string DirectiveReader::hintForMissing(HeaderName name) const {
  if (const auto feature = featureLackedFor(name.text))
    return fmt::format(", since {} are not supported", *feature);
  // Projects from Windows may count on its backslashes, and on its blindness to case.
  const auto hint = [&] { return fmt::format("; did you mean '{}'?", name.text); };
  std::ranges::replace(name.text, '\\', '/');
  if (find(name, false))
    return hint();
  std::ranges::transform(name.text, name.text.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  return find(name, false) ? hint() : "";
}

void DirectiveReader::include(const Directive& directive) {
  const std::span operands = directive.operands;
  SourceLocation where = (operands.empty() ? directive.name : operands.front()).location;
  const auto last = std::ranges::find_if(operands, [](const Token& token) {
    return token.kind == TokenKind::String || spells(token, ">");
  });
  auto name = last == operands.end() ? std::nullopt : asHeaderName({operands.begin(), last + 1});
  if (name) {
    where.length = name->text.size() + 2;
    warnOfExtraTokens(directive, last + 1 - operands.begin());
  } else if (name = asHeaderName(expandedOperands(directive)); !name) {
    state_.abandon(where, "expected \"file\" or <file> after '#{}'", directive.name.text);
  }

  auto header = find(*name, spells(directive.name, "include_next"));
  if (!header)
    state_.abandon(where, "cannot find the header '{}'{}", name->text, hintForMissing(*name));
  if (!includedOnce_.empty() && includedOnce_.contains(identityOf(header->path)))
    return;
  if (files_.size() > maxIncludeDepth)
    state_.abandon(where, "includes are nested more than {} deep", maxIncludeDepth);
  // Headers that each include the next twice stay shallow, and yet would never end.
  constexpr std::size_t mostIncluded = 32 << 20;
  constexpr std::size_t leastHeader = 1024;
  includedSize_ += std::max(header->text.size(), leastHeader);
  if (includedSize_ > mostIncluded)
    state_.abandon(where, "the headers of this file add up to more than {} MiB",
                   mostIncluded >> 20);
  auto& included = state_.result.includedFiles;
  if (!header->isBuiltIn && !std::ranges::contains(included, header->path, &IncludedFile::path))
    included.push_back({header->path, name->isAngled});
  enter(state_.sources.add(std::move(header->path), std::move(header->text), where),
        header->nextFolder);
}

void DirectiveReader::setLine(const Directive& directive) {
  const std::vector<Token> operands = expandedOperands(directive);
  const auto line = operands.empty() ? std::nullopt : asDigitSequence(operands.front());
  const bool hasName = operands.size() == 2 && operands.back().kind == TokenKind::String;
  if (!line || (operands.size() > 1 && !hasName)) {
    state_.diagnostics.error(directive.name.location,
                             "'#line' takes a line number, and optionally a file name in quotes");
    return;
  }
  const SourceLocation end = directive.operands.back().location;
  PresumedPlace& place = state_.presumedPlaces[end.file];
  place.lineOffset = long{*line} - end.line - 1;
  if (hasName)
    place.quotedName = operands.back().text;
}

void DirectiveReader::report(const Directive& directive) {
  std::string message = fmt::format("#{}", directive.name.text);
  for (const Token& token : directive.operands)
    message.append(token.followsSpace ? " " : "").append(token.text);
  if (spells(directive.name, "error"))
    state_.diagnostics.error(directive.name.location, "{}", message);
  else
    state_.diagnostics.warning("directive", directive.name.location, "{}", message);
}

bool DirectiveReader::stacksMacro(std::span<const Token> pragma) {
  if (pragma.size() != 4 || !spells(pragma[1], "(") || pragma[2].kind != TokenKind::String ||
      !spells(pragma[3], ")"))
    return false;
  const std::string_view name = pragma[2].text.substr(1, pragma[2].text.size() - 2);
  if (spells(pragma[0], "push_macro"))
    state_.macros.push(name);
  else if (spells(pragma[0], "pop_macro"))
    state_.macros.pop(name);
  else
    return false;
  return true;
}

void DirectiveReader::pragma(const Directive& directive) {
  const SourceLocation where = directive.name.location;
  if (directive.operands.size() == 1 && spells(directive.operands.front(), "once")) {
    includedOnce_.insert(identityOf(state_.sources.name(where.file)));
    return;
  }
  if (stacksMacro(directive.operands))
    return;
  const TokenList tokens = pragmaTokens(state_, where, directive.operands);
  pragma_.assign(tokens.begin(), tokens.end());
}

} // namespace brisk
