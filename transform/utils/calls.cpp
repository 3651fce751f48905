#include "transform/utils/calls.h"

#include "ir/builder.h"

namespace brisk {

std::vector<Instruction*> callsOf(const Function& function) {
  std::vector<Instruction*> calls;
  for (const Use use : function.uses())
    if (Instruction* call = match(use.user, Op::Call);
        call && use.index == 0 && call->directCallee())
      calls.push_back(call);
  return calls;
}

CallSplitter::CallSplitter(Instruction& call, const std::vector<Function*>& callees)
    : chooser_(call.block()) {
  Function& function = call.function();
  Block* after = chooser_->splitBefore(call);
  chooser_->last()->erase();
  Instruction* result = call.isUnused() ? nullptr : Builder(call).phi(call.type());
  for (Function* callee : callees) {
    Block* block = blocks_[callee] = function.addBlock(callee->name());
    Builder builder(*block, call.location);
    Instruction* direct = builder.insert(function.duplicate(call));
    direct->setOperand(0, callee);
    builder.jump(after);
    if (result != nullptr)
      result->addPair(direct, block);
  }
  if (result != nullptr)
    call.replaceWith(result);
  else
    call.erase();
}

} // namespace brisk
