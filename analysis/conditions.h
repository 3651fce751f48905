/// What the branches on the way to a block say about each value. Valid until the function changes.
#pragma once

#include "analysis/dominators.h"

#include <array>
#include <optional>

namespace brisk {

/// `subject op other` holds on entering `block`.
struct Condition {
  Op op;
  Value* subject;
  Value* other;
  const Block* block;

  /// The outcome of `a comparison b`, where this settles it.
  [[nodiscard]] std::optional<bool> decides(Op comparison, const Value* a, const Value* b) const;
};

/// A comparison gives three: its outcome, and what it says of each side.
using ConditionList = SmallVector<Condition, 3>;

/// What follows in `block` from an i1 being true or false. Each comparison is listed for both
/// sides.
ConditionList conditionsWhen(Value* test, bool holds, const Block& block);
ConditionList conditionsOnEdge(const Block& from, const Block& to);

/// The operand of an extension, or of an addition, left shift or `or` of a constant: a condition on
/// `value` tells about that too. Null for anything else.
Value* reversibleSource(const Value* value);

/// The constants near those that `value` is compared with, where a range that grows should pause.
std::vector<std::int64_t> wideningStops(const Value* value);

class Conditions {
public:
  explicit Conditions(const Dominators& dominators);

  /// Visits the nearest few conditions that hold throughout `block`, nearest last, whose subject
  /// is `value` or comes from it by `reversibleSource`.
  template <class Visit>
  void forEach(const Value* value, const Block* block, Visit visit) const {
    if (value->isConstant() || listOf_[value] == noNode)
      return;
    const List& list = lists_[listOf_[value]];
    std::array<unsigned, nearestUsed> chain{};
    unsigned count = 0;
    for (unsigned index = nearest(list, block); index != noNode && count < nearestUsed;
         index = list[index].enclosing)
      chain[count++] = index;
    while (count != 0)
      visit(list[chain[--count]].condition);
  }

private:
  /// Keeps a long chain of tests of one value from taking quadratic time.
  static constexpr unsigned nearestUsed = 8;

  struct Filed {
    Condition condition;
    unsigned enclosing; ///< The nearest earlier one that holds wherever this does.
    unsigned preorder;  ///< Of its block, in the dominator tree.
  };
  using List = SmallVector<Filed, 2>; ///< In preorder.

  void file(const Condition& condition);
  [[nodiscard]] unsigned nearest(const List& list, const Block* block) const;

  const Dominators& dominators_;
  SideTable<Block, unsigned> preorder_{noNode};
  SideTable<Value, unsigned> listOf_{noNode};
  std::vector<List> lists_;
};

} // namespace brisk
