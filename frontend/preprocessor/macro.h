/// Macro definitions. A body is checked and its parameters resolved once, at the `#define`.
#pragma once

#include "frontend/preprocessor/lexer.h"

#include <optional>
#include <span>
#include <unordered_map>

namespace brisk {

struct Macro {
  enum Kind : std::uint8_t { Object, Function, Line, File, Counter, PragmaOperator };

  /// One operand of the body, with the operators `#` and `##` folded in.
  struct Item {
    Token token;
    std::optional<unsigned> parameter;
    bool isStringified = false;
    bool joinsPrevious = false;
    bool joinsNext = false;
  };

  Token name;
  Kind kind = Object;
  std::vector<std::string_view> parameters;
  bool isVariadic = false; ///< The last parameter takes all remaining arguments.
  std::vector<Item> body;
  /// Set while its replacement is being read, so that it does not expand within itself.
  bool isExpanding = false;
};

/// The `#define` line that would make the macro.
std::string definitionOf(const Macro& macro);

class MacroTable {
public:
  explicit MacroTable(Diagnostics& diagnostics);

  /// `line` holds the tokens after `#define`, of which the first is an identifier.
  void define(std::span<const Token> line);
  void undefine(std::string_view name) { byName_.erase(name); }
  /// Saves the name's definition, or that it has none.
  void push(std::string_view name) { pushed_[name].push_back(find(name)); }
  /// Brings back what `push` saved last, if anything.
  void pop(std::string_view name);
  /// The macro outlives its `#undef`, which may stand among its own arguments.
  [[nodiscard]] Macro* find(std::string_view name) const;
  /// The macros that a `#define` made and that still stand, in order of name.
  [[nodiscard]] std::vector<const Macro*> defined() const;

private:
  Diagnostics* diagnostics_;
  std::deque<Macro> macros_;
  std::unordered_map<std::string_view, Macro*> byName_;
  std::unordered_map<std::string_view, std::vector<Macro*>> pushed_;
};

} // namespace brisk
