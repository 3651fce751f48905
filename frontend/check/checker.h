/// The state that checking shares. The rules themselves are free functions, one header to a topic,
/// which the grammar calls as it recognises each construct.
///
/// None of them fails: after an error it returns something of invalid type, about which nothing
/// further is reported.
#pragma once

#include "frontend/check/scopes.h"
#include "frontend/check/settings.h"
#include "frontend/syntax/unit.h"

#include <set>

namespace brisk::c {

/// How deep expressions and statements may nest. Trees are walked by recursion.
inline constexpr unsigned deepestTree = 4096;
/// How deep types and brackets may nest.
inline constexpr unsigned deepestNesting = 256;

/// Thrown after an error from which checking cannot go on.
struct Abandoned {};

struct OpenFunction {
  Symbol* symbol = nullptr;
  FunctionDefinition definition;
  bool hasPrototype = false;
  std::size_t firstSymbol = 0; ///< Of those in `Unit::symbols` that belong to its body.
  /// Set while the declarations before an old-style body are read.
  std::vector<Name> oldStyleNames;
  std::map<std::string_view, Label*> labels;
  std::map<std::string, Label*> assemblyWords;
  std::vector<Switch> switches;
  unsigned loopDepth = 0;
  Symbol* nameText = nullptr; ///< `__func__`, once it is used.
};

class Checker {
public:
  Checker(Unit& unit, const LanguageOptions& options, Diagnostics& diagnostics);

  const Expr* make(Expr::Node node, CType type, const Mark& where);
  const Expr* constant(const mpz_class& value, CType type, const Mark& where) {
    return make(Constant{value}, type, where);
  }
  [[nodiscard]] const Expr* invalid() const { return invalid_; }
  Symbol& addSymbol(SymbolKind kind, Name name, CType type);
  [[nodiscard]] CType charType() const { return types.plainChar(settings.signedChars.value); }

  template <class... Args>
  Diagnostic& error(const Mark& where, fmt::format_string<Args...> text, Args&&... args) {
    return underline(diagnostics.error(where, text, std::forward<Args>(args)...), where);
  }
  /// Reports an error and returns the invalid expression.
  template <class... Args>
  const Expr* reject(const Mark& where, fmt::format_string<Args...> text, Args&&... args) {
    error(where, text, std::forward<Args>(args)...);
    return invalid_;
  }
  /// Unless `#pragma warn` has turned it off.
  template <class... Args>
  void warn(const char* name, const Mark& where, fmt::format_string<Args...> text, Args&&... args) {
    if (!settings.warning(name).value)
      return;
    if (settings.warning("error").value)
      error(where, text, std::forward<Args>(args)...);
    else
      underline(diagnostics.warning(name, where, text, std::forward<Args>(args)...), where);
  }
  /// For what does harm only if it runs, as the arm that a constant `?:` passes over does not.
  template <class... Args>
  void warnIfRun(const char* name, const Mark& where, fmt::format_string<Args...> text,
                 Args&&... args) {
    if (deadArms == 0)
      warn(name, where, text, std::forward<Args>(args)...);
  }
  /// For what ISO C forbids and cc65's git head refuses, but projects built with Debian's may hold.
  template <class... Args>
  void refuseOrWarn(const char* name, const Mark& where, fmt::format_string<Args...> text,
                    Args&&... args) {
    if (options.flavour == Flavour::Head)
      error(where, text, std::forward<Args>(args)...);
    else
      warn(name, where, text, std::forward<Args>(args)...);
  }
  /// Whether to warn where a mistake of Debian's cc65 would give another result.
  [[nodiscard]] bool standsInForDebian() const {
    return options.standsInForCc65 && options.flavour == Flavour::Debian;
  }
  /// Abandons the file when `depth` is past `limit`.
  void limitDepth(unsigned depth, unsigned limit, std::string_view what, SourceLocation where);
  void reportRedefinition(Name name, SourceLocation earlier);

  Unit& unit;
  TypeTable& types;
  const LanguageOptions& options;
  Diagnostics& diagnostics;
  Settings settings;
  Scopes scopes;
  std::optional<OpenFunction> function;
  /// What has linkage, in whichever scope it was declared.
  std::map<std::string_view, Symbol*> linked;
  /// Names that were reported as unknown, or whose declaration a syntax error may have swallowed.
  std::set<std::string_view> excusedNames;
  /// The string literals used as pointers so far, less those that have been warned about.
  std::vector<const StringLiteral*> pooledStrings;
  /// The next argument of an `asm` is a word that no scope declares.
  bool awaitsBareWord = false;
  /// How many arms of `?:` around the current expression are never chosen.
  unsigned deadArms = 0;

private:
  static Diagnostic& underline(Diagnostic& diagnostic, const Mark& where) {
    diagnostic.ranges.assign_range(where.operands);
    return diagnostic;
  }

  const Expr* invalid_;
};

} // namespace brisk::c
