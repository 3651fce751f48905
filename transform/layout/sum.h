/// Offsets and indices as exact linear sums. A sum is the mathematical value, not one modulo 2^16,
/// which is what allows dividing it by a stride.
#pragma once

#include "analysis/cache.h"
#include "ir/builder.h"

namespace brisk::layout {

/// A multiple of an i16 read as signed, or of an i8 read as unsigned.
struct Term {
  Value* value;
  std::int64_t scale;
  std::int64_t min, max; ///< Of the value.

  [[nodiscard]] std::int64_t low() const { return std::min(min * scale, max * scale); }
  [[nodiscard]] std::int64_t high() const { return std::max(min * scale, max * scale); }
};

struct Sum {
  std::int64_t constant = 0;
  std::vector<Term> terms;

  [[nodiscard]] std::int64_t low() const;
  [[nodiscard]] std::int64_t high() const;
  [[nodiscard]] bool isZero() const { return constant == 0 && terms.empty(); }
  [[nodiscard]] bool isMultipleOf(std::int64_t divisor) const;
  /// Of a sum that is a multiple of `divisor`.
  [[nodiscard]] Sum dividedBy(std::int64_t divisor) const;
  void add(const Sum& other, std::int64_t times = 1);

  /// Computes it modulo 2^bits.
  Value* emit(Builder& builder, unsigned bits) const;
};

/// A pointer as the value that it is derived from, plus bytes.
struct Route {
  Value* base;
  Sum offset;
};

/// Takes values apart into sums.
class SumFinder {
public:
  /// Whether `(a + b) * 40` has two terms, or one that keeps the range which `a + b` has.
  enum class Products : std::uint8_t { Distributed, Kept };

  explicit SumFinder(AnalysisCache& analyses, Products products = Products::Distributed)
      : analyses_(&analyses), products_(products) {}

  /// An i16 as it is inside `block`, looking through arithmetic that provably does not overflow.
  Sum sumOf(Value* value, const Block* block);
  /// `block` is null for a constant. A pointer that `isAccessed` is not one past a member array.
  Route routeOf(Value* pointer, const Block* block, bool isAccessed);

private:
  Sum leaf(Value* value, const Block* block);
  Sum expand(Value* value, const Block* block, unsigned depth);
  Sum offsetOf(const Instruction& gep, const Block* block, bool mayBePastEnd);

  AnalysisCache* analyses_;
  Products products_;
};

inline std::int64_t floorDivide(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0); }
inline std::int64_t ceilingDivide(std::int64_t a, std::int64_t b) { return -floorDivide(-a, b); }

} // namespace brisk::layout
