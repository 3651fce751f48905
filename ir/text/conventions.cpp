#include "ir/text/conventions.h"

#include "ir/address.h"
#include "ir/operand_rules.h"

#include <algorithm>

namespace brisk {

Type usualOperandType(const Instruction& instruction, unsigned index, TypeGraph& types) {
  return impliedType(rulesOf(instruction.op()).operand(index), instruction, types);
}

Type usualResultType(const Instruction& instruction, TypeGraph& types) {
  const Type element = instruction.elementType();
  if (element && instruction.op() == Op::Call)
    return element.isFunction() ? element.result() : Type();
  if (element && instruction.op() == Op::Alloca)
    return types.pointer(element);
  const auto isScalar = [](const Value* operand) { return operand->type().isScalar(); };
  if (element && instruction.op() == Op::Gep && instruction.operandCount() > 1 &&
      std::ranges::all_of(instruction.operands(), isScalar))
    if (const Type selected = offsetOf(instruction).selected)
      return types.pointer(selected);
  return impliedType(rulesOf(instruction.op()).result, instruction, types);
}

Type usualCallType(const Instruction& call, Type result, TypeGraph& types) {
  if (const auto* callee = call.callee()->as<Function>();
      callee != nullptr && callee->valueType().result() == result)
    return callee->valueType();
  // The text gives no type for a pointer argument, and its definition may come later.
  std::vector<Type> parameters;
  for (const Value* argument : call.arguments())
    parameters.push_back(argument->type().isPointer() ? types.pointer(types.integer(8))
                                                      : argument->type());
  return types.function(result, parameters);
}

Type initialiserUnit(Type variableType) {
  while (variableType.isArray())
    variableType = variableType.element();
  return variableType.isInteger() && variableType.bits() % 8 == 0 ? variableType : Type();
}

} // namespace brisk
