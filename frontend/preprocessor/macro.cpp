#include "frontend/preprocessor/macro.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace brisk {
namespace {

constexpr std::string_view variableArguments = "__VA_ARGS__";

/// Reads one `#define`. Each step reports its own error and then returns false.
class DefinitionReader {
public:
  DefinitionReader(std::span<const Token> line, Diagnostics& diagnostics)
      : line_(line), diagnostics_(diagnostics), macro_{.name = line.front()} {}

  std::optional<Macro> read() {
    const bool hasParameters = !atEnd() && !line_[next_].followsSpace && accept("(");
    if ((hasParameters && !readParameters()) || !readBody())
      return std::nullopt;
    return std::move(macro_);
  }

private:
  [[nodiscard]] bool atEnd() const { return next_ == line_.size(); }

  bool accept(std::string_view text) {
    const bool found = !atEnd() && usualSpelling(line_[next_].text) == text;
    next_ += found ? 1 : 0;
    return found;
  }

  bool fail(std::string_view message) {
    diagnostics_.error(line_[atEnd() ? next_ - 1 : next_].location, "{}", message);
    return false;
  }

  [[nodiscard]] std::optional<unsigned> parameterAhead() const {
    if (atEnd())
      return std::nullopt;
    const auto found = std::ranges::find(macro_.parameters, line_[next_].text);
    if (found == macro_.parameters.end())
      return std::nullopt;
    return found - macro_.parameters.begin();
  }

  bool readParameters() {
    macro_.kind = Macro::Function;
    if (accept(")"))
      return true;
    do {
      if (accept("...")) {
        macro_.parameters.push_back(variableArguments);
        macro_.isVariadic = true;
      } else if (atEnd() || line_[next_].kind != TokenKind::Identifier) {
        return fail("expected the name of a macro parameter");
      } else if (parameterAhead()) {
        return fail("the macro already has a parameter of this name");
      } else {
        macro_.parameters.push_back(line_[next_++].text);
        macro_.isVariadic = accept("...");
      }
    } while (!macro_.isVariadic && accept(","));
    return accept(")") || fail("expected ')' after the macro's parameters");
  }

  bool readBody() {
    while (!atEnd()) {
      Macro::Item item;
      if (!macro_.body.empty())
        while (accept("##"))
          item.joinsPrevious = macro_.body.back().joinsNext = true;
      if (atEnd() || usualSpelling(line_[next_].text) == "##")
        return fail("'##' needs a token on each side");
      const bool followsSpace = line_[next_].followsSpace && !macro_.body.empty();
      item.isStringified = macro_.kind == Macro::Function && accept("#");
      item.parameter = parameterAhead();
      if (item.isStringified && !item.parameter)
        return fail("'#' must be followed by a parameter of the macro");
      if (!item.parameter && spells(line_[next_], variableArguments))
        return fail("'__VA_ARGS__' needs '...' among the macro's parameters");
      item.token = line_[next_++];
      item.token.followsSpace = followsSpace;
      macro_.body.push_back(item);
    }
    return true;
  }

  std::span<const Token> line_;
  Diagnostics& diagnostics_;
  Macro macro_;
  std::size_t next_ = 1;
};

bool sameDefinition(const Macro& a, const Macro& b) {
  const auto essence = [](const Macro::Item& item) {
    return std::tie(item.token.text, item.token.followsSpace, item.isStringified, item.joinsNext);
  };
  return a.kind == b.kind && a.parameters == b.parameters && a.isVariadic == b.isVariadic &&
         std::ranges::equal(a.body, b.body, {}, essence, essence);
}

} // namespace

std::string definitionOf(const Macro& macro) {
  std::string text = fmt::format("#define {}", macro.name.text);
  if (macro.kind == Macro::Function) {
    std::vector<std::string_view> names = macro.parameters;
    if (macro.isVariadic && names.back() == variableArguments)
      names.back() = "";
    text += fmt::format("({}{})", fmt::join(names, ","), macro.isVariadic ? "..." : "");
  }
  text += ' ';
  for (const Macro::Item& item : macro.body)
    text +=
        fmt::format("{}{}{}{}", item.joinsPrevious ? " ##" : "", item.token.followsSpace ? " " : "",
                    item.isStringified ? "#" : "", item.token.text);
  return text + '\n';
}

MacroTable::MacroTable(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {
  for (const auto& [name, kind] : {std::pair{"__LINE__", Macro::Line},
                                   {"__FILE__", Macro::File},
                                   {"__COUNTER__", Macro::Counter},
                                   {"_Pragma", Macro::PragmaOperator}})
    byName_[name] = &macros_.emplace_back(Macro{.name = {.text = name}, .kind = kind});
}

void MacroTable::define(std::span<const Token> line) {
  auto macro = DefinitionReader(line, *diagnostics_).read();
  if (!macro)
    return;
  const Token& name = line.front();
  Macro*& entry = byName_[name.text];
  if (entry != nullptr && !sameDefinition(*entry, *macro)) {
    auto& warning = diagnostics_->warning("macro-redefined", name.location,
                                          "this changes the definition of '{}'", name.text);
    if (entry->name.location.isKnown())
      warning.note(entry->name.location, "it was defined here");
  }
  entry = &macros_.emplace_back(std::move(*macro));
}

void MacroTable::pop(std::string_view name) {
  std::vector<Macro*>& saved = pushed_[name];
  if (saved.empty())
    return;
  byName_[name] = saved.back();
  saved.pop_back();
}

Macro* MacroTable::find(std::string_view name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

std::vector<const Macro*> MacroTable::defined() const {
  std::vector<const Macro*> macros;
  for (const Macro* macro : std::views::values(byName_))
    if (macro != nullptr && (macro->kind == Macro::Object || macro->kind == Macro::Function))
      macros.push_back(macro);
  std::ranges::sort(macros, {}, [](const Macro* macro) { return macro->name.text; });
  return macros;
}

} // namespace brisk
