#include "frontend/lower/uninitialized.h"

#include "frontend/lower/flow.h"

#include <algorithm>
#include <map>
#include <set>

namespace brisk::c {

namespace {

/// What a function does to any part of one local. Whatever is not a load may give it a value, then
/// or later, and so counts as a write.
struct LocalUses {
  std::map<unsigned, const Instruction*> firstInBlock; ///< By the block's id.
  std::vector<Block*> afterWrites;                     ///< The successors of the blocks that write.
};

/// Storing a bit-field reads its neighbours, `(void)x` reads nothing that matters, and a `longjmp`
/// may bring the value of a volatile local.
bool isHarmless(const Instruction& load, const Instruction& local) {
  const auto stores = [](const Use& use) { return match(use.user, Op::Store) != nullptr; };
  return load.isUnused() || load.has(Flag::Volatile) ||
         (!local.elementType().isScalar() && std::ranges::any_of(load.pointer()->uses(), stores));
}

LocalUses usesOf(const Instruction& local) {
  LocalUses found;
  for (std::vector pointers{&local}; !pointers.empty();) {
    const Instruction* pointer = pointers.back();
    pointers.pop_back();
    for (const Use& use : pointer->uses()) {
      const Instruction& user = *use.user->as<Instruction>();
      if (user.op() == Op::Gep) {
        pointers.push_back(&user);
      } else if (user.op() != Op::Load || !isHarmless(user, local)) {
        const Instruction*& first = found.firstInBlock[user.block()->id()];
        first = first == nullptr || user.id() < first->id() ? &user : first;
        if (user.op() != Op::Load)
          found.afterWrites.append_range(user.block()->terminator()->blocks());
      }
    }
  }
  return found;
}

/// Whether some path from the entry has a load first. Going backwards covers only the blocks where
/// the local is live, which in a long function are few.
bool mayBeReadFirst(const LocalUses& uses) {
  std::vector<const Block*> pending;
  std::set<unsigned> seen;
  for (const auto& [id, first] : uses.firstInBlock)
    if (first->op() == Op::Load)
      pending.push_back(first->block());
  while (!pending.empty()) {
    const Block* block = pending.back();
    pending.pop_back();
    if (block == block->function().entry())
      return true;
    for (const Block* from : block->predecessors())
      if (!uses.firstInBlock.contains(from->id()) && seen.insert(from->id()).second)
        pending.push_back(from);
  }
  return false;
}

/// A load that comes first on some path from the entry, if no write leads to it, or if a write
/// comes first on no path.
const Instruction* uninitializedRead(const Instruction& local) {
  const LocalUses uses = usesOf(local);
  if (!mayBeReadFirst(uses))
    return nullptr;
  std::vector<const Instruction*> reads;
  bool meetsWrite = false;
  explore({local.block()}, [&](const Block& block) {
    const auto first = uses.firstInBlock.find(block.id());
    if (first == uses.firstInBlock.end())
      return true;
    if (first->second->op() == Op::Load)
      reads.push_back(first->second);
    else
      meetsWrite = true;
    return false;
  });
  if (meetsWrite)
    explore(uses.afterWrites, [&](const Block& block) {
      std::erase_if(reads, [&](const Instruction* read) { return read->block() == &block; });
      return !reads.empty();
    });
  return reads.empty() ? nullptr : std::ranges::min(reads, {}, &Instruction::location);
}

} // namespace

void warnOfUninitializedReads(const Function& function, Diagnostics& diagnostics) {
  for (const Instruction& local : *function.entry()) {
    if (local.op() != Op::Alloca || local.name().empty())
      continue;
    if (const Instruction* read = uninitializedRead(local))
      diagnostics
          .warning("uninitialized", read->location, "'{}' is read before it is given a value",
                   local.name())
          .note(local.location, "it is declared here");
  }
}

} // namespace brisk::c
