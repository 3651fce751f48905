/// Computations that depend on one value alone: arithmetic, reads of constants and calls without
/// effects, with the branches and loops that choose among their results.
#pragma once

#include "analysis/function_analyses.h"
#include "analysis/program_facts.h"

namespace brisk::tables {

struct Slice {
  Instruction* root;
  /// For a root that is wanted as its loop leaves it: the loop's only exit.
  std::optional<Edge> exit;
  Value* input = nullptr;
  std::vector<Instruction*> members; ///< The root is among them, and the input is not.

  [[nodiscard]] bool contains(const Value* value) const;
};

/// Whether it calls the one library function that a slice can hold.
bool callsStrlen(const Instruction& call);

class Slicer {
public:
  Slicer(FunctionAnalyses& known, const ProgramFacts& facts);

  /// Every slice with that root, each larger than the last.
  [[nodiscard]] std::vector<Slice> slicesOf(Instruction& root) const;
  /// The same for a loop that does nothing but compute one value.
  [[nodiscard]] std::vector<Slice> slicesOf(const Loop& loop) const;

  [[nodiscard]] const Dominators& dominators() const { return dominators_; }
  [[nodiscard]] const Loops& loops() const { return loops_; }
  /// In reverse postorder. Arguments come first.
  [[nodiscard]] unsigned positionOf(const Value* value) const { return positions_[value]; }
  /// The blocks whose branches decide which input a phi of `block` takes.
  [[nodiscard]] std::vector<Block*> blocksDeciding(const Block* block) const;

private:
  [[nodiscard]] bool canJoin(const Instruction& instruction) const;
  [[nodiscard]] bool isWellFormed(const Slice& slice) const;
  [[nodiscard]] std::vector<Slice> grow(Slice slice) const;

  const ProgramFacts* facts_;
  const Dominators& dominators_;
  const Loops& loops_;
  SideTable<Value, unsigned> positions_;
};

} // namespace brisk::tables
