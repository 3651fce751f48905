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

Block* targetFor(const Instruction& terminator, const Number& value) {
  if (terminator.op() == Op::Branch)
    return terminator.blocks()[value.isZero() ? 1 : 0];
  for (unsigned index = 1; index < terminator.operandCount(); ++index)
    if (terminator.operand(index) == &value)
      return terminator.blocks()[index];
  return terminator.blocks()[0];
}

} // namespace brisk
