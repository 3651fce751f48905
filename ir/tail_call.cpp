#include "ir/tail_call.h"

#include <set>

namespace brisk {

bool isFramelessTailCall(const Instruction& call) {
  const Function& function = call.function();
  const Type type = function.valueType();
  if (call.op() != Op::Call || !type.parameters().empty() || !type.result().isVoid())
    return false;
  const Instruction* next = call.next();
  for (std::set<const Instruction*> seen; next->op() == Op::Jump && seen.insert(next).second;)
    next = next->blocks()[0]->first();
  if (next->op() != Op::Return)
    return false;
  for (const Instruction& instruction : *function.entry())
    if (instruction.op() == Op::Alloca)
      return false;
  return true;
}

} // namespace brisk
