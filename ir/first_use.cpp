#include "ir/first_use.h"

#include "ir/instruction.h"

namespace brisk {

SourceLocation firstUse(const Global& global) {
  for (const Use& use : global.uses())
    if (const auto* instruction = use.user->as<Instruction>();
        instruction != nullptr && instruction->location.isKnown())
      return instruction->location;
  return global.location;
}

} // namespace brisk
