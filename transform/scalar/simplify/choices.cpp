/// Rules for selects, phis, branches and switches.
#include "analysis/constant_memory.h"
#include "ir/address.h"
#include "ir/control_flow.h"
#include "transform/scalar/simplify/rules.h"
#include "transform/utils/edit.h"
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
    return other != nullptr && other->hasOneUse() && other->elementType() == first->elementType() &&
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

/// A switch on `table[i]`, as a call through a table becomes, can switch on `i`. Its jump table
/// must not grow much, nor come to need a test of bounds.
Value* switchOnSubscript(Instruction& choice, Builder& builder) {
  Instruction* load = match(choice.operand(0), Op::Load);
  if (load == nullptr || !load->hasOneUse() || !load->has(Flag::Private) ||
      choice.blocks()[0]->first()->op() != Op::Unreachable)
    return nullptr;
  const SplitAddress address = splitAddress(load->pointer());
  const Variable* table = asConstantData(address.base);
  if (table == nullptr || address.terms.size() != 1 || address.constant < 0)
    return nullptr;
  const auto [index, scale] = address.terms[0];
  const Instruction* byte = match(index, Op::ZExt);
  if (byte == nullptr || byte->operand(0)->type().bits() != 8 || scale <= 0)
    return nullptr;

  std::vector<Block*> targets;
  const auto end = std::max<std::int64_t>(table->valueType().size(), table->bytes().size());
  for (auto offset = address.constant; offset < end && targets.size() < 256; offset += scale) {
    const Value* entry = readConstant(*table, offset, load->type());
    if (entry == nullptr || !entry->is<Number>())
      return nullptr;
    targets.push_back(targetFor(choice, *entry->as<Number>()));
  }
  const auto isKept = [&](const Block* target) { return std::ranges::contains(targets, target); };
  if (targets.size() > 2 * choice.blocks().size() ||
      !std::ranges::all_of(choice.blocks().subspan(1), isKept))
    return nullptr;
  Instruction* direct = builder.switchOn(byte->operand(0), choice.blocks()[0]);
  for (unsigned entry = 0; entry < targets.size(); ++entry)
    if (targets[entry] != choice.blocks()[0])
      direct->addPair(builder.integer(8, entry), targets[entry]);
  return direct;
}

Value* simplifySwitch(Instruction& choice, Builder& builder) {
  const auto sum = matchOnlyUse(choice.operand(0), Op::Add);
  if (!sum)
    return switchOnSubscript(choice, builder);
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
