/// Estimates of how often code runs, from trip counts and branch heuristics.
/// They steer every trade of bytes for cycles, and never decide what is correct.
#pragma once

#include "analysis/loops.h"
#include "ir/module.h"

namespace brisk {

namespace scev {
class Evolution;
}

class BlockFrequencies {
public:
  BlockFrequencies(const Dominators& dominators, const Loops& loops, scev::Evolution& evolution);

  /// Runs for each call of the function.
  [[nodiscard]] double of(const Block* block) const { return runs_[block]; }
  /// The chance that `from` goes on to `to`.
  [[nodiscard]] double probability(const Block* from, const Block* to) const;

private:
  double spread(std::span<Block* const> region, const SideTable<Block, double>& iterations);

  SideTable<Block, double> runs_;
  SideTable<Block, std::vector<std::pair<const Block*, double>>> chances_;
};

} // namespace brisk
