#include "frontend/lower/flow.h"

#include "ir/address.h"
#include "ir/paths.h"

#include <algorithm>

namespace brisk::c {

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
  const auto does = [&](Op op) {
    return [=](const Instruction& each) { return each.op() == op && each.pointer() == variable; };
  };
  return mayReach(*start.first(), does(Op::Load), does(Op::Store));
}

bool isAddressed(const Instruction& local) {
  return !std::ranges::all_of(local.uses(), isAccessThrough);
}

} // namespace brisk::c
