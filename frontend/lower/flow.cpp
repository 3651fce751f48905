#include "frontend/lower/flow.h"

#include <algorithm>

namespace brisk::c {

namespace {

/// Visits the blocks that can be reached from `start`, going on past those for which `visit` says
/// so.
template <class Visit>
void explore(Block& start, Visit visit) {
  SideTable<Block, char> isSeen;
  std::vector<Block*> pending{&start};
  isSeen[&start] = 1;
  while (!pending.empty()) {
    Block* block = pending.back();
    pending.pop_back();
    if (!visit(*block))
      continue;
    for (Block* successor : block->terminator()->blocks())
      if (std::exchange(isSeen[successor], 1) == 0)
        pending.push_back(successor);
  }
}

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

/// A load that comes first on some path from the entry, when a store comes first on none.
const Instruction* uninitializedRead(const Instruction& local) {
  const Instruction* read = nullptr;
  bool meetsStore = false;
  explore(*local.block(), [&](const Block& block) {
    const Instruction* access = firstAccess(block, &local);
    meetsStore |= access != nullptr && access->op() == Op::Store;
    if (access != nullptr && access->op() == Op::Load && read == nullptr)
      read = access;
    return access == nullptr && !meetsStore;
  });
  return meetsStore ? nullptr : read;
}

} // namespace

void eraseUnreachableBlocks(Function& function) {
  SideTable<Block, char> isReached;
  explore(*function.entry(), [&](const Block& block) { return isReached[&block] = 1; });
  for (Block* block : function.blocks())
    if (isReached[block] == 0)
      function.eraseBlock(*block);
}

bool mayReadBeforeWriting(Block& start, const Value* variable) {
  bool reads = false;
  explore(start, [&](const Block& block) {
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

void warnOfUninitializedReads(const Function& function, Diagnostics& diagnostics) {
  for (const Instruction& local : *function.entry()) {
    if (local.op() != Op::Alloca || local.name().empty() || !local.elementType.isScalar() ||
        isAddressed(local))
      continue;
    if (const Instruction* read = uninitializedRead(local))
      diagnostics
          .warning("uninitialized", read->location, "'{}' is read before it is given a value",
                   local.name())
          .note(local.location, "it is declared here");
  }
}

} // namespace brisk::c
