#include "transform/utils/counters.h"

#include <algorithm>

namespace brisk {

const Value* sourceOf(const Value* value) {
  const auto* step = value->as<Instruction>();
  if (step != nullptr && (classOf(step->op()) == OpClass::Cast ||
                          ((step->op() == Op::Add || step->op() == Op::Gep) &&
                           std::ranges::all_of(step->operands().subspan(1), &Value::isConstant))))
    return sourceOf(step->operand(0));
  return value;
}

bool isCounter(const Value* value) {
  const Instruction* phi = match(sourceOf(value), Op::Phi);
  return phi != nullptr && std::ranges::any_of(phi->operands(), [&](const Value* input) {
           return input != phi && sourceOf(input) == phi;
         });
}

} // namespace brisk
