#include "transform/scalar/simplify/rules.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

Value* simplifySelect(const Instruction& select, Builder& builder) {
  Value* condition = select.operand(0);
  Value* ifTrue = select.operand(1);
  Value* ifFalse = select.operand(2);
  if (ifTrue == ifFalse)
    return ifTrue;
  if (const auto negation = matchConstant(condition, Op::Xor);
      negation && negation->number->isOne())
    return builder.select(negation->value, ifFalse, ifTrue);
  return truthValue(builder, condition, ifTrue, ifFalse);
}

/// What every path computes alike, for the phi alone, is computed once after they meet.
Value* computeAfterJoin(const Instruction& phi, Builder& builder) {
  const auto* first = phi.operand(0)->as<Instruction>();
  const auto isAlike = [&](const Value* input) {
    const Instruction* other = match(input, first->op());
    return other != nullptr && other->hasOneUse() && other->elementType == first->elementType &&
           other->has(Flag::Inside) == first->has(Flag::Inside) &&
           std::ranges::equal(other->operands(), first->operands());
  };
  if (first == nullptr || !isPure(first->op()) || !std::ranges::all_of(phi.operands(), isAlike))
    return nullptr;
  return Builder(*phi.block()->firstNonPhi()).insert(builder.function().duplicate(*first));
}

/// An `undef` input may be taken to agree with a value that is available everywhere.
Value* simplifyPhi(Instruction& phi, Builder& builder) {
  Value* only = nullptr;
  bool hasUndefined = false;
  for (Value* input : phi.operands()) {
    if (input->is<Undefined>())
      hasUndefined = true;
    else if (input != &phi && only != nullptr && input != only)
      return computeAfterJoin(phi, builder);
    else if (input != &phi)
      only = input;
  }
  if (only == nullptr)
    return builder.context().undefined(phi.type());
  return hasUndefined && only->is<Instruction>() ? nullptr : only;
}

Value* simplifyBranch(Instruction& branch) {
  const auto negation = matchConstant(branch.operand(0), Op::Xor);
  if (!negation || !negation->number->isOne())
    return nullptr;
  Block* ifTrue = branch.blocks()[0];
  branch.setOperand(0, negation->value);
  branch.setBlock(0, branch.blocks()[1]);
  branch.setBlock(1, ifTrue);
  return &branch;
}

Value* simplifySwitch(Instruction& choice, Builder& builder) {
  const auto sum = matchOnlyUse(choice.operand(0), Op::Add);
  if (!sum)
    return nullptr;
  choice.setOperand(0, sum->value);
  for (unsigned index = 1; index < choice.operandCount(); ++index)
    choice.setOperand(index, builder.binary(Op::Sub, choice.operand(index), sum->number));
  return &choice;
}

} // namespace

Value* simplifyChoice(Instruction& choice, Builder& builder) {
  switch (choice.op()) {
  case Op::Select: return simplifySelect(choice, builder);
  case Op::Phi: return simplifyPhi(choice, builder);
  case Op::Branch: return simplifyBranch(choice);
  case Op::Switch: return simplifySwitch(choice, builder);
  default: return nullptr;
  }
}

} // namespace brisk
