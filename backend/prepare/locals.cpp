#include "backend/prepare/locals.h"

#include "analysis/loops.h"

#include <algorithm>
#include <set>

namespace brisk::codegen {

bool isUnaddressed(const Value& pointer) {
  const Instruction* local = match(&pointer, Op::Alloca);
  return local != nullptr && !local->has(Flag::OnStack) &&
         std::ranges::all_of(local->uses(), [](const Use& use) {
           const auto& user = *use.user->as<Instruction>();
           return use.index == 0 && isAccess(user) && !user.has(Flag::Volatile);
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

} // namespace brisk::codegen
