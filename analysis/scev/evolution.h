/// Scalar evolution: how each integer and pointer of a function moves in its loops, and how often
/// the loops run. Answers are worked out on demand and cached. They stay valid until the control
/// flow changes; a pass that only rewrites a loop's instructions calls `forget`.
///
/// A recurrence means the current iteration of a loop around the place where it is asked about.
/// Seen from outside its loop a value is an unknown, and `onExit` gives its closed form.
#pragma once

#include "analysis/scev/algebra.h"
#include "analysis/scev/interval.h"
#include "analysis/subscripts.h"

#include <map>
#include <unordered_map>

namespace brisk {
class Range;
class Ranges;
} // namespace brisk

namespace brisk::scev {

/// How often a loop's back edge is taken: one less than the runs of its header.
struct Count {
  Expr exact;
  std::optional<mpz_class> most;

  [[nodiscard]] std::optional<mpz_class> constant() const {
    return exact && exact->isConstant() ? std::optional(exact->constant) : std::nullopt;
  }
};

/// The count that one exiting block would give if the loop had no other.
struct ExitCount : Count {
  Block* block;
};

struct TripCount : Count {
  std::vector<ExitCount> exits;

  [[nodiscard]] Expr through(const Block* exiting) const;
};

struct Comparison {
  Op op;
  Expr left, right;
};

class Evolution : public Algebra {
public:
  /// Without `ranges`, an unknown is bounded only by the branches that test it.
  Evolution(const Dominators& dominators, const Loops& loops, const Ranges* ranges = nullptr);

  /// The value where it is defined. It is an integer or a pointer.
  Expr of(Value* value);
  /// The value as an instruction in `block` sees it.
  Expr of(Value* value, const Block* block);
  /// Where a load or store goes. Null for any other instruction.
  Expr addressOf(const Instruction& access);
  /// The value of a recurrence once its loop's back edge has been taken `count` times.
  Expr valueAfter(Expr recurrence, Expr count);
  /// The value when `loop` is left from the block `exiting`. Null if it has no closed form.
  Expr onExit(Value* value, const Loop& loop, const Block* exiting);
  /// The last value as `scope` sees it, once the loops inside that have ended. A null scope is
  /// the function itself.
  Expr atScope(Value* value, const Loop* scope);
  /// The pointer that this one is derived from, through offsets and recurrences.
  Value* baseOf(Value* pointer);

  TripCount tripCount(const Loop& loop);
  /// What its loop's trip count says about a phi, for `Ranges` to take as given.
  std::optional<Range> rangeOf(const Value* value);

  /// These use the branches that lead to `block`.
  Interval bounds(Expr expr, const Block* block);
  bool isKnown(const Comparison& comparison, const Block* block);
  /// Like `resize`, but moves an extension inside whatever is proved not to wrap.
  Expr convert(Expr expr, unsigned bits, bool isSigned, const Block* block);
  /// Whether the recurrence never passes from one end of its type to the other.
  bool staysInType(Expr recurrence, bool isSigned);

  /// Values met so far that differ from the expression by a constant. Some may since be erased.
  std::vector<Instruction*> relativesOf(Expr expr) { return relatives_[expr->variablePart->id]; }

  /// Works out a loop's count and variables now, so that its body may then be changed.
  void settle(const Loop& loop);
  /// Drops what is known about a loop and about the loops inside it.
  void forget(const Loop& loop);

private:
  /// A comparison that holds on the way out of `block`. It is `==`, `!=`, `<` or `<=`.
  struct Guard : Comparison {
    Expr gap; ///< Right minus left.
    const Block* block;
  };
  /// What is known about the blocks whose innermost loop is the same.
  struct Cache {
    std::unordered_map<const Value*, Expr> values;
    std::unordered_map<const Block*, std::vector<Guard>> guards;
    std::map<std::pair<unsigned, unsigned>, Interval> bounds; ///< By expression and block.
  };
  Cache& cacheOf(const Block* block) { return caches_[loops_->loopOf(block)]; }

  // evolution.cpp
  Expr derive(Instruction& instruction);
  Expr deriveWithConstant(Op op, Expr left, const mpz_class& right, const Block* block);
  Expr deriveAddress(const Instruction& gep);
  Expr deriveSelect(const Instruction& select);
  Expr derivePhi(const Instruction& phi);
  Expr deriveFollower(const Instruction& phi, const Loop& loop);
  Expr distanceFrom(const Instruction& phi, Value* value, unsigned& effort);
  Expr divide(Expr dividend, const mpz_class& divisor, const Block* block);

  // bounds.cpp
  std::vector<Guard> guardsOf(const Block* block);
  void addGuards(Value* condition, bool holds, const Block* from, const Block* to,
                 std::vector<Guard>& guards);
  Interval gapOf(const Guard& guard);
  Interval boundsByForm(Expr expr, const Block* block);
  Interval boundsOfUnknown(const Value* value) const;
  Interval boundsOfRecurrence(Expr recurrence);
  Interval nearZero(Expr expr, const Block* block);
  std::vector<Expr> lastValues(Expr recurrence);
  bool followsFrom(const Guard& guard, const Comparison& comparison, const Block* block);
  Expr extendSum(Expr expr, unsigned bits, bool isSigned, const Block* block);
  Expr extendGap(Expr expr, unsigned bits, bool isSigned, const Block* block);

  // trip_count.cpp
  TripCount countTrips(const Loop& loop);
  bool runsEveryIteration(const Block* block, const Loop& loop) const;
  Count countExit(const Loop& loop, const Instruction& exit);
  Count countWhile(const Loop& loop, Value* condition, bool holds, const Block* block);
  Count countWhile(const Loop& loop, Comparison stays, bool mustEnd);
  Expr countUntilEqual(Expr distance, bool mustEnd);
  Expr countUntilPast(Comparison stays, bool mustEnd);
  Count earlier(const Count& a, const Count& b, const Loop& loop);
  bool walksMemory(const Loop& loop);
  bool endsBeforeWrapping(Expr counter, bool isSigned);
  std::optional<mpz_class> mostWithinObject(const Instruction& access, const Loop& loop);
  std::optional<mpz_class> mostWithinObjects(const Loop& loop);

  const Dominators* dominators_;
  const Loops* loops_;
  const Ranges* ranges_;
  std::unordered_map<const Loop*, Cache> caches_;
  std::unordered_map<const Loop*, TripCount> tripCounts_;
  std::unordered_map<unsigned, std::vector<Instruction*>> relatives_; ///< By variable part.
  std::unordered_set<const Loop*> settled_;
  unsigned depth_ = 0;
};

/// Whether `Evolution` describes values of this type.
inline bool isEvolving(Type type) { return type.isInteger() || type.isPointer(); }

} // namespace brisk::scev
