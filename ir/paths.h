/// Questions about what may run after an instruction.
#pragma once

#include "ir/block.h"

#include <set>
#include <vector>

namespace brisk {

/// Whether a path from `start`, itself included, comes to a goal before it comes to an obstacle.
bool mayReach(const Instruction& start, auto&& isGoal, auto&& isObstacle) {
  std::set<const Block*> seen;
  for (std::vector work{&start}; !work.empty();) {
    const Instruction& next = *work.back();
    work.pop_back();
    if (isGoal(next))
      return true;
    if (isObstacle(next))
      continue;
    if (!next.isTerminator())
      work.push_back(next.next());
    else
      for (const Block* successor : next.block()->successors())
        if (seen.insert(successor).second)
          work.push_back(successor->first());
  }
  return false;
}

bool mayReach(const Instruction& start, auto&& isGoal) {
  return mayReach(start, isGoal, [](const Instruction&) { return false; });
}

} // namespace brisk
