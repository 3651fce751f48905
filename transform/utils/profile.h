/// How often everything runs, as the program stands, and so what bytes are worth spending on.
#pragma once

#include "analysis/program_facts.h"
#include "transform/pass.h"

namespace brisk {

class Profile {
public:
  Profile(const Module& module, PassContext& context);

  [[nodiscard]] double runsPerCall(const Block* block) const {
    return runsPerCall_[&block->function()][block];
  }
  [[nodiscard]] double runsOf(const Block* block) const {
    return calls_[&block->function()] * runsPerCall(block);
  }
  /// How much the block's code counts: its runs, or 1 when only size matters.
  [[nodiscard]] double weightOf(const Block* block) const {
    return level_ == Level::Oz ? 1 : runsOf(block);
  }
  [[nodiscard]] double cycles() const { return cycles_; }
  /// The cycles that one more byte must save in a run of the program.
  [[nodiscard]] double leastYield() const;

private:
  Level level_;
  SideTable<Global, double> calls_;
  SideTable<Global, SideTable<Block, double>> runsPerCall_{SideTable<Block, double>()};
  double cycles_ = 0;
  double divideCycles_ = 0; ///< Those spent dividing by variables.
};

/// The cycles that something saves in a run of the program, for each byte that it takes.
inline double yieldOf(double cyclesSaved, long bytes) {
  return cyclesSaved / static_cast<double>(std::max(bytes, 1L));
}

} // namespace brisk
