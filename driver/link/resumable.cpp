#include "driver/link/resumable.h"

#include "driver/link/resolution.h"

namespace brisk {
namespace {

void keepAsWritten(Function& function) {
  // A copy would have addresses of its own, and a tail call would have none.
  function.set(Trait::Assembly);
  for (Instruction* instruction : function.instructions())
    if (instruction->op() == Op::Load || instruction->op() == Op::Store)
      instruction->set(Flag::Volatile);
}

} // namespace

void protectResumableFunctions(Module& module, const std::set<std::string>& symbols) {
  for (Function* routine : module.functions()) {
    const std::string symbol = symbolOf(*routine);
    if (routine->isDefined() ||
        !(symbols.contains(symbol) || symbol == "_lc_set" || symbol == "_lc_resume"))
      continue;
    routine->set(Trait::ReturnsTwice);
    for (const Use& use : routine->uses())
      if (const auto* call = use.user->as<Instruction>())
        keepAsWritten(call->function());
  }
}

} // namespace brisk
