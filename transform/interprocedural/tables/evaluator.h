/// Runs a slice at compile time.
#pragma once

#include "transform/interprocedural/tables/slice.h"

namespace brisk::tables {

class Evaluator {
public:
  /// Only the members in `counted`, and all that they call, add to `cycles`.
  Evaluator(const Slice& slice, const Slicer& slicer, const std::vector<Instruction*>& counted);

  /// Nothing when the run takes too long, misses the root, or meets what constants do not decide.
  std::optional<std::uint64_t> run(std::uint64_t input);

  /// The estimated cost of a run, on average.
  [[nodiscard]] double cycles() const { return static_cast<double>(cycles_) / runs_; }

private:
  class Activation;
  [[nodiscard]] const Block* skipFrom(const Block* block) const;

  const Slice* slice_;
  const Slicer* slicer_;
  SideTable<Value, char> isMember_, isCounted_;
  std::vector<const Block*> spine_; ///< The dominators of the last block, from the input's on.
  long cycles_ = 0;
  unsigned runs_ = 0;
  int stepsLeft_ = 0;
};

} // namespace brisk::tables
