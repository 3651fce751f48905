/// A checked translation unit: its symbols, and the arenas that own its trees.
#pragma once

#include "frontend/syntax/literals.h"
#include "frontend/syntax/statement.h"
#include "frontend/types/type_table.h"

namespace brisk::c {

/// An initialiser with its braces and designators resolved. What no element covers is zero.
struct Initializer {
  struct Element {
    std::uint64_t offset;
    std::optional<BitField> bitField;
    const Expr* value; ///< Of the element's type.
  };

  std::vector<Element> elements; ///< In order of position.
  /// In bytes. It exceeds the type's size for a flexible array member and for a `void` object.
  std::uint64_t size = 0;
};

struct FunctionDefinition {
  /// How arguments arrive. In an old-style definition that is not the parameters' own types.
  Signature signature;
  std::vector<Symbol*> parameters;
  /// `__varargs__`, once it is used: the byte where a variadic function's last parameter arrives.
  Symbol* varArgs = nullptr;
  const Stmt* body = nullptr;
  SourceLocation end;
  std::vector<const Symbol*> locals; ///< The named objects of its body, in order.
  /// The address of a label is its position here, from 1.
  std::vector<const Label*> addressedLabels;
  bool hasStaticLocals = false;
  bool hasAssembly = false;
  bool needsFrame = false; ///< Its assembly looks for its locals on the C stack.
};

enum class SymbolKind : std::uint8_t { Automatic, Static, Function, Typedef, Enumerator };

/// Whatever an ordinary identifier can name, and the unnamed objects that literals make.
struct Symbol {
  [[nodiscard]] bool isObject() const { return kind <= SymbolKind::Static; }

  SymbolKind kind;
  std::string_view name;
  CType type;
  SourceLocation where;

  bool isExternal = false; ///< Has external linkage.
  bool isDefined = false;  ///< A tentative definition counts.
  bool isUsed = false;
  bool mayBeUnused = false;
  bool isRegister = false;
  bool needsLabel = false;       ///< Assembly names it, so even a local has a fixed address.
  bool isZeroPageSymbol = false; ///< By `#pragma zpsym`.
  bool isInZeroPageSegment = false;
  bool isNoReturn = false;
  bool isInline = false;
  /// Every declaration says `inline` and none `extern`, so other files do not see the definition.
  bool isInlineOnly = false;
  Wrapper wrapper;
  std::string segment;
  const Symbol* enclosingFunction = nullptr;

  mpz_class value; ///< Of an enumerator.
  std::optional<StringLiteral> text;
  bool isWritableText = false;
  std::optional<Initializer> initializer;
  std::optional<FunctionDefinition> definition;
};

/// The string literal that an expression is, or null. The expression may be null too.
inline const StringLiteral* textOf(const Expr* expression) {
  const auto* reference = expression != nullptr ? expression->as<Reference>() : nullptr;
  return reference != nullptr && reference->symbol->text ? &*reference->symbol->text : nullptr;
}

struct Unit {
  TypeTable types;
  std::deque<Symbol> symbols;
  std::deque<Expr> expressions;
  std::deque<Stmt> statements;
  std::deque<Label> labels;
  /// Functions and static objects in order of definition, string literals aside.
  std::vector<Symbol*> definitions;
};

} // namespace brisk::c
