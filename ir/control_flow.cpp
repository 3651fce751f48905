#include "ir/control_flow.h"

#include <utility>

namespace brisk {

Graph controlFlowOf(const Function& function) {
  Graph graph(function.blockCount());
  // Not through `successors`, which takes quadratic time over the cases of a switch.
  std::vector<unsigned> lastSource(function.blockCount(), noNode);
  for (const Block* block : function.blocks())
    if (const Instruction* exit = block->terminator())
      for (const Block* target : exit->blocks())
        if (std::exchange(lastSource[target->id()], block->id()) != block->id())
          graph[block->id()].push_back(target->id());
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
