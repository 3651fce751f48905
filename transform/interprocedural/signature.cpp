#include "transform/interprocedural/signature.h"

#include "analysis/attributes/calls/callees.h"

#include <ranges>

namespace brisk {

bool hasFreeSignature(const Function& function) {
  return facts::hasOnlyDirectCalls(function) && !function.valueType().isVariadic();
}

void retypeCalls(Function& function) {
  function.setResultType(function.valueType().result());
  // They do not fit it yet, so `callsOf` would miss them.
  for (const Use use : function.uses())
    use.user->as<Instruction>()->setElementType(function.valueType());
}

void removeParameter(Argument& argument) {
  Function& function = argument.function();
  for (Instruction* call : callsOf(function))
    call->removeOperand(1 + argument.index());
  function.removeArgument(argument.index());
  retypeCalls(function);
}

Argument* appendParameter(Function& function, Type type,
                          const std::function<Value*(Builder&, Instruction& call)>& pass) {
  for (Instruction* call : callsOf(function)) {
    Builder builder(*call);
    call->addOperand(pass(builder, *call));
  }
  Argument* argument = function.addArgument(type);
  retypeCalls(function);
  return argument;
}

Builder atEntry(const Function& function) {
  Instruction* first = function.entry()->first();
  while (first->op() == Op::Alloca)
    first = first->next();
  return Builder(*first);
}

void wrapUses(Value& value, const std::function<Value*()>& convert) {
  const std::vector<Use> uses(std::from_range, value.uses());
  Value* converted = convert();
  for (const Use use : uses)
    use.user->setOperand(use.index, converted);
}

} // namespace brisk
