/// Everything is taken to be dead until a side effect is found to need it.
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>
#include <utility>

namespace brisk {

namespace {

bool hasNoEffect(const Instruction& instruction) {
  switch (instruction.op()) {
  case Op::Store:
    return instruction.has(Flag::Private) && instruction.storedValue()->is<Undefined>();
  case Op::MemCopy:
  case Op::MemSet: return isZero(instruction.operand(2));
  default: return false;
  }
}

} // namespace

Changed removeUnreachableCode(Function& function, PassContext& /*context*/) {
  return eraseUnreachableBlocks(function);
}

Changed removeDeadCode(Function& function, PassContext& context) {
  const Snapshot<Instruction> all = function.instructions();
  std::vector<char> isLive(function.valueCount());
  std::vector<const Instruction*> pending;
  const auto keep = [&](const Instruction* instruction) {
    if (instruction != nullptr && std::exchange(isLive[instruction->id()], 1) == 0)
      pending.push_back(instruction);
  };
  for (const Instruction* root : all) {
    if (root->hasSideEffects() && !hasNoEffect(*root))
      keep(root);
    while (!pending.empty()) {
      const Instruction* instruction = pending.back();
      pending.pop_back();
      for (const Value* operand : instruction->operands())
        keep(operand->as<Instruction>());
    }
  }
  if (std::cmp_equal(std::ranges::count(isLive, 1), all.size()))
    return Changed::No;

  for (Instruction* instruction : all) {
    if (isLive[instruction->id()] == 0) {
      instruction->erase();
      context.count("dead instructions removed");
    }
  }
  return Changed::Yes;
}

} // namespace brisk
