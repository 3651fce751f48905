#include "ir/control_flow.h"

namespace brisk {

Graph controlFlowOf(const Function& function) {
  Graph graph(function.blockCount());
  for (const Block* block : function.blocks())
    for (const Block* successor : block->successors())
      graph[block->id()].push_back(successor->id());
  return graph;
}

} // namespace brisk
