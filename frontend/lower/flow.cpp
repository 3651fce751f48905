#include "frontend/lower/flow.h"

#include <algorithm>

namespace brisk::c {

namespace {

bool accesses(const Instruction& instruction, const Value* variable) {
  return (instruction.op() == Op::Load || instruction.op() == Op::Store) &&
         instruction.pointer() == variable;
}

const Instruction* firstAccess(const Block& block, const Value* variable) {
  for (const Instruction& instruction : block)
    if (accesses(instruction, variable))
      return &instruction;
  return nullptr;
}

} // namespace

void explore(std::vector<Block*> pending, const std::function<bool(Block&)>& visit) {
  SideTable<Block, char> isSeen;
  while (!pending.empty()) {
    Block* block = pending.back();
    pending.pop_back();
    if (std::exchange(isSeen[block], 1) == 0 && visit(*block))
      pending.append_range(block->terminator()->blocks());
  }
}

void eraseUnreachableBlocks(Function& function) {
  SideTable<Block, char> isReached;
  explore({function.entry()}, [&](const Block& block) {
    isReached[&block] = 1;
    return true;
  });
  for (Block* block : function.blocks())
    if (isReached[block] == 0)
      function.eraseBlock(*block);
}

bool mayReadBeforeWriting(Block& start, const Value* variable) {
  bool reads = false;
  explore({&start}, [&](const Block& block) {
    const Instruction* access = firstAccess(block, variable);
    reads |= access != nullptr && access->op() == Op::Load;
    return access == nullptr;
  });
  return reads;
}

bool isAddressed(const Instruction& local) {
  return !std::ranges::all_of(local.uses(), [&](const Use& use) {
    return use.index == 0 && accesses(*use.user->as<Instruction>(), &local);
  });
}

} // namespace brisk::c
