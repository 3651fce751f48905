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

} // namespace brisk::codegen
