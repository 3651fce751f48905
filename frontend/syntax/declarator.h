/// The parts of a declaration as they are written. They live only on the parser's stack.
#pragma once

#include "frontend/syntax/expression.h"

#include <map>

namespace brisk::c {

struct Name {
  std::string_view text; ///< Empty where the name is left out.
  SourceLocation where;
};

enum class TagKind : std::uint8_t { Struct, Union, Enum };

struct Tag {
  TagKind kind;
  CType type;
  SourceLocation where;
};

/// The names that one block, parameter list or file declares.
struct Scope {
  std::map<std::string_view, Symbol*> symbols;
  std::map<std::string_view, Tag> tags;
};

enum class Storage : std::uint8_t { None, Typedef, Extern, Static, Auto, Register };

struct Attributes {
  bool isNoReturn = false;
  bool mayBeUnused = false;

  Attributes operator|(Attributes other) const {
    return {isNoReturn || other.isNoReturn, mayBeUnused || other.mayBeUnused};
  }
};

struct Specifiers {
  SourceLocation where;
  Storage storage = Storage::None;
  Qualifiers qualifiers;
  bool isInline = false;
  Attributes attributes;
  std::vector<std::string_view> keywords; ///< Those that combine, such as `unsigned` and `long`.
  std::optional<CType> type;              ///< A typedef, struct, union or enum.
  bool isTypedefName = false;
  Name mentionedTag; ///< Of `struct tag` without a body.
};

struct PointerStep {
  Qualifiers qualifiers;
};
struct ArrayStep {
  const Expr* count = nullptr;
  Qualifiers qualifiers; ///< For the pointer that an array parameter becomes.
};
struct FunctionStep {
  std::vector<Symbol*> parameters;
  std::vector<Name> oldStyleNames;
  bool hasPrototype = false;
  bool isVariadic = false;
  Scope scope;
};
/// `__near__` and `__far__` name no convention: every address takes two bytes.
struct ConventionStep {
  std::optional<Convention> convention;
};

struct Step {
  std::variant<PointerStep, ArrayStep, FunctionStep, ConventionStep> form;
  SourceLocation where;
};

struct Declarator {
  /// The step that decides what kind of thing the name is. Null when that is no `T`.
  template <class T>
  [[nodiscard]] T* outermost() {
    for (Step& step : steps)
      if (!std::holds_alternative<ConventionStep>(step.form))
        return std::get_if<T>(&step.form);
    return nullptr;
  }

  Name name;
  std::vector<Step> steps; ///< From the name outwards: `*a[2]` is an array, then a pointer.
  Attributes attributes;
};

/// Specifiers with one of their declarators.
struct Declared {
  Specifiers specifiers;
  Declarator declarator;
};

/// `[index]` or `.member`.
struct Designator {
  const Expr* index = nullptr;
  Name member;
};

struct InitializerSyntax {
  SourceLocation where;
  const Expr* value = nullptr; ///< Null for a list in braces.
  std::vector<InitializerSyntax> items;
  std::vector<Designator> designators;
};

/// Appends to a list that the parser is building.
template <class T, class U>
std::vector<T> appended(std::vector<T> list, U&& item) {
  list.push_back(std::forward<U>(item));
  return list;
}

inline Declarator extended(Declarator declarator, Step step) {
  declarator.steps.push_back(std::move(step));
  return declarator;
}

inline Declarator attributed(Declarator declarator, Attributes attributes) {
  declarator.attributes = declarator.attributes | attributes;
  return declarator;
}

inline InitializerSyntax designated(std::vector<Designator> designators, InitializerSyntax item) {
  item.designators = std::move(designators);
  return item;
}

} // namespace brisk::c
