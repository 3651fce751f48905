#include "backend/prepare/locals.h"

#include "ir/address.h"

#include <algorithm>
#include <set>

namespace brisk::codegen {

bool isUnaddressed(const Value& pointer) {
  const Instruction* local = match(&pointer, Op::Alloca);
  return local != nullptr && !local->has(Flag::OnStack) &&
         std::ranges::all_of(local->uses(), [](const Use& use) {
           return isAccessThrough(use) && !use.user->as<Instruction>()->has(Flag::Volatile);
         });
}

bool isStoredOnce(const Value& pointer) {
  const auto isStore = [](const Use& use) { return match(use.user, Op::Store) != nullptr; };
  return isUnaddressed(pointer) && std::ranges::count_if(pointer.uses(), isStore) == 1;
}

Instruction* homingStoreOf(const Argument& argument) {
  std::set<const Value*> used;
  for (Instruction& instruction : *argument.function().entry()) {
    if (instruction.op() == Op::Store && instruction.storedValue() == &argument)
      if (const Instruction* local = match(instruction.pointer(), Op::Alloca);
          local != nullptr && !used.contains(local) && !local->has(Flag::OnStack) &&
          local->elementType().size() == argument.type().size())
        return &instruction;
    used.insert_range(instruction.operands());
  }
  return nullptr;
}

std::vector<const Instruction*> storesIntoFrame(const Function& function, unsigned frameSize) {
  std::vector<const Instruction*> stores;
  std::int64_t offset = frameSize;
  const Instruction* next = function.entry()->first();
  for (const Argument* argument : function.arguments()) {
    while (!next->hasSideEffects())
      next = next->next();
    if (next->op() != Op::Store || next->storedValue() != argument)
      return {};
    offset -= static_cast<std::int64_t>(argument->type().size());
    const SplitAddress address = splitAddress(next->pointer());
    const Instruction* frame = match(address.base, Op::Alloca);
    if (frame == nullptr || !frame->has(Flag::OnStack) || !address.terms.empty() ||
        address.constant != offset)
      return {};
    stores.push_back(std::exchange(next, next->next()));
  }
  return stores;
}

} // namespace brisk::codegen
