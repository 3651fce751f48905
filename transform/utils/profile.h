/// How often everything runs, as the program stands, and so what bytes are worth spending on.
#pragma once

#include "analysis/program_facts.h"
#include "transform/pass.h"

namespace brisk {

class Profile {
public:
  Profile(const Module& module, const ProgramFacts& facts);

  [[nodiscard]] double runsPerCall(const Block* block) const {
    return runsPerCall_[&block->function()][block];
  }
  [[nodiscard]] double runsOf(const Block* block) const {
    return calls_[&block->function()] * runsPerCall(block);
  }
  [[nodiscard]] double cycles() const { return cycles_; }
  /// The cycles that one more byte must save in a run of the program.
  [[nodiscard]] double leastYield(Level level) const;

private:
  SideTable<Global, double> calls_;
  SideTable<Global, SideTable<Block, double>> runsPerCall_{SideTable<Block, double>()};
  double cycles_ = 0;
  double divideCycles_ = 0; ///< Those spent dividing by variables.
};

} // namespace brisk
