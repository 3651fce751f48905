#include "backend/machine.h"

namespace brisk::codegen {

Mode shortestMode(const MachineInstruction& instruction, bool isInZeroPage) {
  // Indexing wraps within zero page, which is only safe inside a known object.
  const bool mayIndex = instruction.operand.symbol != SymbolId::None;
  Mode mode = instruction.mode;
  if (instruction.mode == Mode::Absolute)
    mode = Mode::ZeroPage;
  else if (instruction.mode == Mode::AbsoluteX && mayIndex)
    mode = Mode::ZeroPageX;
  else if (instruction.mode == Mode::AbsoluteY && mayIndex)
    mode = Mode::ZeroPageY;
  return isInZeroPage && findForm(instruction.mnemonic, mode) != nullptr ? mode : instruction.mode;
}

Graph MachineFunction::controlFlow() const {
  Graph graph;
  for (const MachineBlock& block : blocks) {
    NodeList& successors = graph.emplace_back(block.table.begin(), block.table.end());
    // The likelier way is listed last, which puts it next in reverse postorder.
    const bool isMostlyTaken = block.takenChance > 0.5;
    for (const unsigned target :
         {isMostlyTaken ? block.next : block.taken, isMostlyTaken ? block.taken : block.next})
      if (target != noNode)
        successors.push_back(target);
  }
  return graph;
}

} // namespace brisk::codegen
