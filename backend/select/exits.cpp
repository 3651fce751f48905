#include "backend/select/exits.h"

#include <algorithm>

namespace brisk::codegen {

void connectExit(std::vector<MachineBlock>& blocks, const ByteFunction& function, BlockId id,
                 const std::vector<unsigned>& targets) {
  const Node& terminator = function.terminator(id);
  const std::vector<double>& chances = function.blocks[id].chances;
  const auto branch = [&](unsigned from, Mnemonic mnemonic, unsigned taken, unsigned next,
                          double chance) {
    blocks[from].branch = mnemonic;
    blocks[from].taken = taken;
    blocks[from].next = next;
    blocks[from].takenChance = chance;
  };
  if (terminator.op == ByteOp::Jump) {
    blocks[id].next = targets[0];
  } else if (terminator.op == ByteOp::Dispatch) {
    blocks[id].table = targets;
    blocks[id].tableLabel = terminator.location.symbol;
  } else if (terminator.op == ByteOp::IfSign || terminator.op == ByteOp::IfCarry) {
    branch(id, terminator.op == ByteOp::IfSign ? Mnemonic::Bmi : Mnemonic::Bcs, targets[1],
           targets[0], chances[1]);
  } else if (terminator.op != ByteOp::Compare) {
    return;
  } else if (targets[0] == targets[2]) {
    branch(id, Mnemonic::Beq, targets[1], targets[0], chances[1]);
  } else if (targets[1] == targets[2]) {
    branch(id, Mnemonic::Bcc, targets[0], targets[1], chances[0]);
  } else {
    const unsigned rest = blocks.size();
    const double remaining = std::max(1 - chances[0], 1e-9);
    blocks.push_back({.frequency = blocks[id].frequency * remaining});
    branch(id, Mnemonic::Bcc, targets[0], rest, chances[0]);
    branch(rest, Mnemonic::Beq, targets[1], targets[2], chances[1] / remaining);
  }
}

} // namespace brisk::codegen
