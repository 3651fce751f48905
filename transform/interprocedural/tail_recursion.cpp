/// Recursion is dear on the 6502, where each call must save the frame that it is about to reuse.
#include "transform/interprocedural/passes.h"

#include "analysis/attributes/calls/library.h"
#include "ir/builder.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk {

namespace {

/// A call of the function itself whose result is returned, perhaps after one more operation.
struct TailCall {
  Instruction* call;
  Instruction* combination = nullptr;

  /// What the combination takes besides the call's result.
  [[nodiscard]] Value* addend() const {
    return combination->operand(combination->operand(0) == call ? 1 : 0);
  }
};

bool isAssociative(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::And || op == Op::Or || op == Op::Xor;
}

Value* identityOf(Op op, Type type, Context& context) {
  return context.number(type, op == Op::And ? -1 : op == Op::Mul ? 1 : 0);
}

/// Whether control goes from the end of the block straight to a return of `value`, or of nothing.
bool leadsToReturn(const Block* block, const Value* value) {
  constexpr unsigned mostJumps = 8;
  for (unsigned jumps = 0; jumps < mostJumps; ++jumps) {
    const Instruction* exit = block->last();
    if (exit->op() == Op::Return)
      return exit->operandCount() == 0 || exit->operand(0) == value;
    if (exit->op() != Op::Jump || !exit->blocks()[0]->firstNonPhi()->isTerminator())
      return false;
    const std::vector<Instruction*> phis = exit->blocks()[0]->phis();
    const auto carrier = std::ranges::find_if(
        phis, [&](const Instruction* phi) { return phi->incoming(block) == value; });
    value = carrier != phis.end() ? *carrier : value;
    block = exit->blocks()[0];
  }
  return false;
}

/// What follows the call may only compute, and use its result in one combination.
std::optional<TailCall> tailCallIn(const Block& block) {
  Instruction* call = block.last()->previous();
  while (call != nullptr && isPure(call->op()))
    call = call->previous();
  if (call == nullptr || call->directCallee() != &block.function())
    return std::nullopt;
  const auto isUsedInBlock = [&](const Value* value) {
    return std::ranges::any_of(value->uses(), [&](Use use) {
      const auto* user = use.user->as<Instruction>();
      return user->block() == &block && !user->isTerminator();
    });
  };
  if (!isUsedInBlock(call))
    return leadsToReturn(&block, call) ? std::optional(TailCall{call}) : std::nullopt;
  auto* combination = call->uses().front().user->as<Instruction>();
  if (!call->hasOneUse() || !isAssociative(combination->op()) || isUsedInBlock(combination) ||
      !leadsToReturn(&block, combination))
    return std::nullopt;
  return TailCall{call, combination};
}

class LoopMaker {
public:
  LoopMaker(Function& function, std::optional<Op> accumulation) : function_(&function) {
    Block* entry = function.entry();
    header_ = entry->splitBefore(*entry->first());
    header_->name = "again";
    Builder builder(*header_->first());
    for (Argument* argument : function.arguments()) {
      Instruction* phi = parameters_.emplace_back(builder.phi(argument->type()));
      phi->setName(argument->name());
      argument->replaceAllUsesWith(phi);
      phi->addPair(argument, entry);
    }
    if (accumulation) {
      op_ = *accumulation;
      accumulator_ = builder.phi(function.valueType().result());
      accumulator_->addPair(identityOf(op_, accumulator_->type(), function.context()), entry);
    }
  }

  void loopBack(const TailCall& tail) {
    Block* block = tail.call->block();
    Builder builder(*block->last());
    for (unsigned index = 0; index < parameters_.size(); ++index)
      parameters_[index]->addPair(tail.call->arguments()[index], block);
    if (accumulator_ != nullptr)
      accumulator_->addPair(tail.combination ? builder.binary(op_, accumulator_, tail.addend())
                                             : accumulator_,
                            block);
    for (const Block* successor : block->successors())
      successor->removePhiInputs(block);
    builder.jump(header_);
    block->last()->erase();
    // Only blocks that are now unreachable can still use the result.
    if (!tail.call->isUnused())
      tail.call->replaceAllUsesWith(function_->context().undefined(tail.call->type()));
    tail.call->erase();
  }

  void finishReturns() const {
    for (const Block* block : function_->blocks())
      if (Instruction* exit = block->last(); accumulator_ != nullptr && exit->op() == Op::Return)
        exit->setOperand(0, Builder(*exit).binary(op_, accumulator_, exit->operand(0)));
  }

private:
  Function* function_;
  Block* header_;
  std::vector<Instruction*> parameters_;
  Instruction* accumulator_ = nullptr;
  Op op_ = Op::Add;
};

} // namespace

Changed loopTailRecursion(Function& function, PassContext& context) {
  // A callee may be using a local of its caller's, or jump back to a setjmp there.
  const auto isLocal = [](const Instruction* each) { return each->op() == Op::Alloca; };
  if (function.isUnused() || function.has(Trait::Assembly) || function.valueType().isVariadic() ||
      facts::callsSetjmp(function) || std::ranges::any_of(function.instructions(), isLocal))
    return Changed::No;
  std::vector<TailCall> tails;
  std::optional<Op> accumulation;
  for (const Block* block : function.blocks()) {
    const std::optional<TailCall> tail = tailCallIn(*block);
    if (tail && tail->combination != nullptr && !accumulation)
      accumulation = tail->combination->op();
    if (tail && (tail->combination == nullptr || tail->combination->op() == accumulation))
      tails.push_back(*tail);
  }
  // Each call that stays must save and restore the running total.
  const auto calls =
      std::ranges::count(function.instructions(), &function, &Instruction::directCallee);
  if (calls > 2 * std::ssize(tails) + 1 && accumulation) {
    std::erase_if(tails, [](const TailCall& tail) { return tail.combination != nullptr; });
    accumulation.reset();
  }
  if (tails.empty())
    return Changed::No;

  LoopMaker maker(function, accumulation);
  for (const TailCall& tail : tails) {
    context.diagnostics.remark(tail.call->location, "this call of '{}' becomes a loop",
                               function.name());
    context.count("tail calls made loops");
    maker.loopBack(tail);
  }
  maker.finishReturns();
  eraseUnreachableBlocks(function);
  return Changed::Yes;
}

} // namespace brisk
