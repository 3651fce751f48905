/// Symbolic values, exact modulo 2^bits. An `Algebra` uniques them in a canonical form, so equal
/// handles mean equal values. A pointer is a 16-bit number like any other.
#pragma once

#include "analysis/loops.h"
#include "ir/text/printer.h"

#include <string>

namespace brisk::scev {

enum class Kind : std::uint8_t {
  Constant,
  Unknown, ///< An IR value, taken as it is.
  Truncate,
  ZeroExtend,
  SignExtend,
  Sum,        ///< A constant comes first, if there is one.
  Product,    ///< Likewise.
  Quotient,   ///< Unsigned.
  Recurrence, ///< (start, step): each iteration adds the step, which may itself recur.
  UMin,
  UMax,
  SMin,
  SMax,
};

class Algebra;
struct Node;

/// A null expression is the answer "could not compute".
class Expr {
public:
  Expr() = default;
  explicit Expr(const Node* node) : node_(node) {}
  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Expr&) const = default;
  /// The order of creation, which is the same on every run.
  bool operator<(const Expr& other) const;
  const Node* operator->() const { return node_; }

private:
  const Node* node_ = nullptr;
};

struct Node {
  Kind kind;
  unsigned bits;
  std::vector<Expr> operands;
  mpz_class constant;         ///< Read as unsigned.
  Value* value = nullptr;     ///< Of an unknown.
  const Loop* loop = nullptr; ///< Of a recurrence.

  Algebra* algebra = nullptr;
  unsigned id = 0;
  unsigned size = 1; ///< Of the expression written out as a tree.
  /// The first block in which every part has a value. Null when that is true everywhere.
  const Block* home = nullptr;
  bool hasPointer = false;
  /// The expression is `variablePart + offset`, with as much as possible in the offset.
  Expr variablePart;
  mpz_class offset;

  [[nodiscard]] bool isConstant() const { return kind == Kind::Constant; }
  [[nodiscard]] bool equals(long number) const;
  [[nodiscard]] mpz_class signedConstant() const { return wrapSigned(constant, bits); }
  [[nodiscard]] bool recursIn(const Loop& which) const { return loop == &which; }
  /// Whether it moves by the same amount in every iteration of the loop.
  [[nodiscard]] bool isAffineIn(const Loop& which) const {
    return recursIn(which) && !step()->recursIn(which);
  }
  [[nodiscard]] bool hasConstantStepIn(const Loop& which) const {
    return recursIn(which) && step()->isConstant();
  }
  [[nodiscard]] Expr start() const { return operands[0]; }
  [[nodiscard]] Expr step() const { return operands[1]; }
};

inline bool Expr::operator<(const Expr& other) const { return node_->id < other->id; }

Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator+(Expr a, const mpz_class& b);
Expr operator-(Expr a, const mpz_class& b);
Expr operator*(Expr a, const mpz_class& b);

/// A summand as a signed coefficient times the rest.
struct Term {
  mpz_class coefficient;
  Expr factor;
};

/// The summands other than the constant one. What is no sum is its own only summand.
std::vector<Term> termsOf(Expr expr);
/// `a - b`, read as signed, where that is a constant.
std::optional<mpz_class> constantDifference(Expr a, Expr b);
/// How many low bits are always zero.
unsigned trailingZeros(Expr expr);

/// Recurrences read `{start,+,step}<loop>`.
std::string toString(Expr expr, const LocalNames& names);

} // namespace brisk::scev
