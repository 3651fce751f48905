/// Checked expressions. Whatever C leaves implicit is a node here: reading an object, the decay of
/// an array, each conversion. Operations on constants are folded as they are built.
#pragma once

#include "frontend/syntax/assembly.h"
#include "frontend/types/c_type.h"
#include "ir/opcode.h"

#include <array>

namespace brisk::c {

struct Expr;

/// Where a message about an expression points: a caret, and any operands to underline beside it.
struct Mark : SourceLocation {
  Mark(SourceLocation caret = {}, SourceLocation left = {}, SourceLocation right = {})
      : SourceLocation(caret), operands{left, right} {}

  std::array<SourceLocation, 2> operands;
};

/// An integer or a fixed address by its value, a float by its bits.
struct Constant {
  mpz_class value;
};

// Places, which designate an object or a function.

struct Reference {
  Symbol* symbol;
};
struct Dereference {
  const Expr* pointer;
};
struct MemberAccess {
  const Expr* record;
  const Member* member;
};
/// Initialises its automatic object each time it is evaluated. A static one is a `Reference`.
struct CompoundLiteral {
  const Symbol* object;
};

/// `__A__`, `__AX__` or `__EAX__`, as its type says.
struct Registers {};

// Values.

struct Read {
  const Expr* place;
};
/// Also the decay of an array or a function.
struct AddressOf {
  const Expr* place;
};
/// Between scalars, or to `void`.
struct Conversion {
  const Expr* operand;
  bool isExplicit = false;
};
/// The operands have the types that the IR's operation takes.
struct Binary {
  Op op;
  const Expr* left;
  const Expr* right;
  bool isReversed = false; ///< `right` comes first in the source, and so is evaluated first.
};
struct FloatNegation {
  const Expr* operand;
};
/// A pointer moved by a 16-bit count of elements.
struct Offset {
  const Expr* pointer;
  const Expr* index;
  bool isSubscript = false;
  bool isReversed = false; ///< `index` comes first in the source.
};
struct Not {
  const Expr* operand;
};
struct Logical {
  bool isAnd;
  const Expr* left;
  const Expr* right;
};
struct Conditional {
  const Expr* condition;
  const Expr* ifTrue;
  const Expr* ifFalse;
};
struct Comma {
  const Expr* left;
  const Expr* right;
};
struct Assignment {
  const Expr* target;
  const Expr* value;
  bool isParenthesised = false;
};
/// A compound assignment, `++` or `--`. It evaluates the target's address, then `operand`, then
/// reads the target, and stores `result`, in which placeholders stand for those two values.
struct Update {
  const Expr* target;
  const Expr* operand;
  const Expr* result;
  bool isIncrement = false;
  bool yieldsOldValue = false;
};
enum class Placeholder : std::uint8_t { OldValue, Operand };
/// What `#pragma wrapped-call` puts between a function and its callers.
struct Wrapper {
  const Symbol* trampoline = nullptr;
  std::optional<unsigned> number; ///< Empty for the function's bank.
};
struct Call {
  const Expr* callee; ///< A pointer to a function.
  std::vector<const Expr*> arguments;
  Wrapper wrapper;
};

struct Expr {
  using Node =
      std::variant<Constant, Reference, Dereference, MemberAccess, CompoundLiteral, Registers, Read,
                   AddressOf, Conversion, Binary, FloatNegation, Offset, Not, Logical, Conditional,
                   Comma, Assignment, Update, Placeholder, Call, Assembly>;

  /// Null for a node of another kind.
  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&node);
  }
  [[nodiscard]] bool isValid() const { return type.isValid(); }
  [[nodiscard]] bool isLvalue() const;
  /// Null unless it is a constant of integer type.
  [[nodiscard]] const mpz_class* integerValue() const;
  /// The bit-field that it designates, or whose value it yields.
  [[nodiscard]] std::optional<BitField> bitField() const;
  [[nodiscard]] bool hasSideEffects() const;
  [[nodiscard]] std::vector<const Expr*> operands() const;

  Node node;
  CType type;
  Mark where;
  unsigned depth = 1;
};

/// Whether the value comes straight from an object that is volatile in any part.
bool readsVolatile(const Expr& value);
/// The array whose decay gave the pointer, or null.
const Expr* decayedArray(const Expr& pointer);
/// The function that a call names, or null.
const Symbol* directCallee(const Call& call);

} // namespace brisk::c
