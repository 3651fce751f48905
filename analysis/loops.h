/// A function's natural loops. Valid until its control flow changes.
#pragma once

#include "analysis/dominators.h"
#include "ir/address.h"

#include <deque>

namespace brisk {

struct Edge {
  Block* from;
  Block* to;
};

class Loop {
public:
  [[nodiscard]] Block* header() const { return blocks_.front(); }
  /// In reverse postorder, those of inner loops included.
  [[nodiscard]] const std::vector<Block*>& blocks() const { return blocks_; }
  [[nodiscard]] const Loop* parent() const { return parent_; }
  [[nodiscard]] const std::vector<const Loop*>& children() const { return children_; }
  /// 1 for an outermost loop.
  [[nodiscard]] unsigned depth() const { return parent_ != nullptr ? parent_->depth() + 1 : 1; }

  [[nodiscard]] bool contains(const Block* block) const;
  [[nodiscard]] bool contains(const Loop* loop) const { return contains(loop->header()); }
  /// Whether the value is defined outside the loop.
  [[nodiscard]] bool isInvariant(const Value* value) const;

  /// The header's only predecessor outside the loop, if it leads nowhere else; or null.
  [[nodiscard]] Block* preheader() const;
  /// The header's only predecessor inside the loop, or null.
  [[nodiscard]] Block* latch() const;
  [[nodiscard]] std::vector<Edge> exits() const;

private:
  friend class Loops;
  [[nodiscard]] Block* onlyPredecessor(bool inside) const;

  std::vector<Block*> blocks_;
  std::vector<unsigned> sortedIds_;
  const Loop* parent_ = nullptr;
  std::vector<const Loop*> children_;
};

class Loops {
public:
  explicit Loops(const Dominators& dominators);
  Loops(const Loops&) = delete;
  Loops& operator=(const Loops&) = delete;

  /// Inner loops before those around them.
  [[nodiscard]] const std::deque<Loop>& all() const { return loops_; }
  /// The innermost loop that holds the block, or null.
  [[nodiscard]] const Loop* loopOf(const Block* block) const { return innermost_[block]; }

private:
  std::deque<Loop> loops_;
  SideTable<Block, const Loop*> innermost_;
};

/// Those of inner loops included, in reverse postorder.
std::vector<Instruction*> instructionsOf(const Loop& loop);
bool containsCall(const Loop& loop);
bool isUsedOutside(const Instruction& value, const Loop& loop);

/// The comparison under which a branch out of a loop stays in it: `left stays right`.
struct ExitTest {
  Instruction* comparison;
  Op stays;
  Value *left, *right;

  /// The same test, with an invariant side on the right.
  [[nodiscard]] ExitTest againstInvariant(const Loop& loop) const {
    return loop.isInvariant(left) ? ExitTest{comparison, swapped(stays), right, left} : *this;
  }
};
/// Nothing unless the terminator is a branch on a comparison.
std::optional<ExitTest> testOf(const Instruction& exit, const Loop& loop);

/// Where messages about the loop point: the earliest place in the source that steers it.
SourceLocation locationOf(const Loop& loop);

} // namespace brisk
