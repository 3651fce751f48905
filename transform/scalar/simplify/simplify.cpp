/// Applies the rules from a work list, which takes in whatever a rewrite may have affected.
#include "ir/fold.h"
#include "transform/scalar/passes.h"
#include "transform/scalar/simplify/rules.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace brisk {

namespace {

/// Arithmetic on `undef` must give one consistent answer, and that for zero is the simplest.
Value* settleUndefined(Instruction& instruction, Builder& builder) {
  const auto operands = instruction.operands();
  const auto found = std::ranges::find_if(operands, &Value::is<Undefined>);
  if (found == operands.end() || instruction.op() == Op::Gep)
    return nullptr;
  instruction.setOperand(found - operands.begin(), builder.context().number((*found)->type(), 0));
  return &instruction;
}

Value* moveConstantRight(Instruction& instruction) {
  const Op op = instruction.op();
  if (!isCommutative(op) && !isComparison(op))
    return nullptr;
  Value* left = instruction.operand(0);
  Value* right = instruction.operand(1);
  if (!left->isConstant() || right->is<Number>() || (right->isConstant() && !left->is<Number>()))
    return nullptr;
  instruction.setOperand(0, right);
  instruction.setOperand(1, left);
  if (isComparison(op))
    instruction.setOp(swapped(op));
  return &instruction;
}

/// `op(c ? A : B, C)` is `c ? op(A, C) : op(B, C)`.
Value* foldIntoSelect(Instruction& instruction, Builder& builder) {
  const Instruction* select = match(instruction.operand(0), Op::Select);
  if (select == nullptr || (!select->hasOneUse() && !isComparison(instruction.op())))
    return nullptr;
  std::vector<Value*> operands(std::from_range, instruction.operands());
  const auto foldWith = [&](Value* arm) {
    operands[0] = arm;
    return foldConstants(builder.context(), instruction.op(), instruction.type(), operands,
                         instruction.elementType());
  };
  Value* ifTrue = foldWith(select->operand(1));
  Value* ifFalse = foldWith(select->operand(2));
  return ifTrue != nullptr && ifFalse != nullptr
             ? builder.select(select->operand(0), ifTrue, ifFalse)
             : nullptr;
}

Value* applyGeneralRules(Instruction& instruction, Builder& builder) {
  if (Value* folded = foldConstants(builder.context(), instruction.op(), instruction.type(),
                                    instruction.operands(), instruction.elementType()))
    return folded;
  if (Value* settled = settleUndefined(instruction, builder))
    return settled;
  if (Value* reordered = moveConstantRight(instruction))
    return reordered;
  // Narrowing takes extensions out of selects.
  return matchExtension(&instruction) == nullptr ? foldIntoSelect(instruction, builder) : nullptr;
}

Value* applyRules(Instruction& instruction) {
  Builder builder(instruction);
  const Op op = instruction.op();
  if (Value* result = isPure(op) ? applyGeneralRules(instruction, builder) : nullptr)
    return result;
  switch (classOf(op)) {
  case OpClass::Arithmetic:
    return op >= Op::And ? simplifyLogic(instruction, builder)
                         : simplifyArithmetic(instruction, builder);
  case OpClass::Shift: return simplifyShift(instruction, builder);
  case OpClass::Comparison: return simplifyComparison(instruction, builder);
  case OpClass::Cast: return simplifyCast(instruction, builder);
  case OpClass::Memory: return simplifyMemory(instruction, builder);
  case OpClass::Terminator: return simplifyChoice(instruction, builder);
  case OpClass::Other:
    return op >= Op::Gep ? simplifyMemory(instruction, builder)
                         : simplifyChoice(instruction, builder);
  default: return nullptr;
  }
}

/// `(i + 1) + 1` is two `iny`s, where `i + 2` would keep `i` alive.
bool continuesSteps(const Instruction& step) {
  const auto earlier = step.op() == Op::Add && step.operand(1)->is<Number>()
                           ? matchConstant(step.operand(0), Op::Add)
                           : std::nullopt;
  return earlier && step.type().bits() == 8;
}

class Simplifier {
public:
  Simplifier(Function& function, bool keepsSteps) : function_(function), keepsSteps_(keepsSteps) {}

  long run() {
    isPending_.assign(function_.valueCount(), 1);
    long rewrites = 0;
    for (Instruction* next : function_.instructions()) {
      for (pending_.push_back(next); !pending_.empty();) {
        Instruction& instruction = *pending_.back();
        pending_.pop_back();
        isPending_[instruction.id()] = 0;
        if (!instruction.isErased() && visit(instruction))
          ++rewrites;
      }
    }
    return rewrites;
  }

private:
  void revisit(Value* value) {
    auto* instruction = value->as<Instruction>();
    isPending_.resize(function_.valueCount());
    if (instruction != nullptr && std::exchange(isPending_[instruction->id()], 1) == 0)
      pending_.push_back(instruction);
  }

  bool visit(Instruction& instruction) {
    if (instruction.isUnused() && eraseIfDead(&instruction) == Changed::Yes)
      return true;
    if (keepsSteps_ && continuesSteps(instruction))
      return false;
    const unsigned firstNew = function_.valueCount();
    operands_.assign_range(instruction.operands());
    Value* result = applyRules(instruction);
    if (result == nullptr)
      return false;

    for (const Use use : instruction.uses())
      revisit(use.user);
    revisit(result);
    for (Instruction* made = instruction.previous(); made != nullptr && made->id() >= firstNew;
         made = made->previous())
      revisit(made);
    if (result != &instruction)
      instruction.replaceWith(result);
    for (Value* operand : operands_)
      if (eraseIfDead(operand) == Changed::No && operand->is<Instruction>() && operand->hasOneUse())
        revisit(operand->uses().front().user);
    return true;
  }

  Function& function_;
  bool keepsSteps_;
  std::vector<Instruction*> pending_;
  std::vector<char> isPending_;  ///< By id. It includes those that the walk has yet to reach.
  std::vector<Value*> operands_; ///< Of the instruction being visited, before any rule ran.
};

} // namespace

Changed simplifyInstructions(Function& function, PassContext& context) {
  // In an unreachable cycle an instruction may be its own operand, and rules would chase it.
  auto changed = eraseUnreachableBlocks(function);
  return changed |= counted(context, "instructions simplified",
                            Simplifier(function, context.hasChosenSteps).run());
}

} // namespace brisk
