/// Makes and owns expressions, folding each by the rules that hold for every value. The folds
/// that need a proof, such as moving an extension through a recurrence, are in `Evolution`.
///
/// In the canonical form like terms are gathered, constants multiply through sums, and whatever
/// has its value before a loop starts lies inside that loop's recurrence.
#pragma once

#include "analysis/scev/expression.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace brisk::scev {

class Algebra {
public:
  explicit Algebra(const Dominators& dominators) : dominators_(&dominators) {}
  Algebra(const Algebra&) = delete;
  Algebra& operator=(const Algebra&) = delete;

  Expr constant(unsigned bits, const mpz_class& value);
  /// Numbers and constant addresses are taken apart, and any other value is an unknown.
  Expr leaf(Value* value);
  Expr sum(const std::vector<Expr>& summands);
  Expr product(const std::vector<Expr>& factors);
  /// The same for two, whose answers are remembered: most questions are asked many times.
  Expr add(Expr a, Expr b);
  Expr multiply(Expr a, Expr b);
  Expr quotient(Expr dividend, Expr divisor);
  /// `kind` is one of the minima and maxima.
  Expr extreme(Kind kind, Expr a, Expr b);
  Expr recurrence(Expr start, Expr step, const Loop& loop);
  /// Truncates or extends.
  Expr resize(Expr expr, unsigned bits, bool isSigned = false);

  /// The value of a recurrence after `iteration` steps, which is unsigned and of any width.
  Expr atIteration(Expr recurrence, Expr iteration);
  /// Whether the expression has its value before the loop starts.
  [[nodiscard]] bool isInvariant(Expr expr, const Loop& loop) const;

private:
  struct ByContent {
    std::size_t operator()(const Node* node) const;
    bool operator()(const Node* a, const Node* b) const;
  };

  Expr intern(Node node);
  void splitOffset(Node& node);
  Expr combine(Kind kind, unsigned bits, std::vector<Expr> operands);
  [[nodiscard]] const Block* later(const Block* a, const Block* b) const;
  [[nodiscard]] const Loop* latestLoop(const std::vector<Expr>& operands) const;
  std::vector<Expr> gatherTerms(const std::vector<Expr>& summands);
  std::vector<Expr> sumRecurrences(const std::vector<Expr>& summands, const Loop& loop);
  Expr multiplyRecurrence(Expr recurring, Expr factor);
  Expr truncate(Expr expr, unsigned bits);
  Expr binomial(Expr top, unsigned bottom, unsigned bits);

  const Dominators* dominators_;
  std::deque<Node> nodes_;
  std::unordered_set<const Node*, ByContent, ByContent> unique_;
  std::unordered_map<std::uint64_t, Expr>
      constants_; ///< Those of up to 32 bits, by width and value.
  std::unordered_map<std::uint64_t, Expr> sums_, products_; ///< By the ids of the operands.
};

/// The comparison that holds of a minimum or maximum and the operand that it did not choose.
Op orderOf(Kind extreme);
/// The inverse of an odd number modulo 2^bits.
mpz_class inverseOf(const mpz_class& odd, unsigned bits);

} // namespace brisk::scev
