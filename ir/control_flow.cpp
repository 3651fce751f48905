#include "ir/control_flow.h"

#include <algorithm>

namespace brisk {

Graph controlFlowOf(const Function& function) {
  Graph graph(function.blockCount());
  for (const Block* block : function.blocks()) {
    const Instruction* exit = block->terminator();
    if (exit == nullptr)
      continue;
    // Not through `successors`, whose allocation shows in a huge function.
    std::vector<unsigned>& targets = graph[block->id()];
    targets.reserve(exit->blocks().size());
    for (const Block* target : exit->blocks())
      if (!std::ranges::contains(targets, target->id()))
        targets.push_back(target->id());
  }
  return graph;
}

} // namespace brisk
