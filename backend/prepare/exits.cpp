#include "backend/prepare/exits.h"

#include "analysis/attributes/calls/library.h"

namespace brisk::codegen {

bool mayLeaveModule(const Instruction& call) {
  const Function* callee = call.directCallee();
  return callee == nullptr ||
         (!callee->isDefined() && !callee->has(Trait::Runtime) && callee->assembly.empty() &&
          facts::libraryFunctionNamed(callee->name()) == nullptr);
}

} // namespace brisk::codegen
