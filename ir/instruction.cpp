#include "ir/instruction.h"

#include "ir/function.h"
#include "ir/signature.h"

#include <algorithm>
#include <utility>

namespace brisk {

bool Instruction::hasSideEffects() const {
  switch (op_) {
  case Op::Load: return !has(Flag::Private);
  case Op::Store:
  case Op::MemCopy:
  case Op::MemSet:
  case Op::Call: return true;
  default: return isTerminator();
  }
}

void Instruction::setOp(Op op) {
  if (std::exchange(op_, op) != op)
    noteEdit();
}

void Instruction::setFlags(unsigned flags) {
  if (std::exchange(flags_, flags) != flags)
    noteEdit();
}

void Instruction::setElementType(Type type) {
  if (std::exchange(elementType_, type) != type)
    noteEdit();
}

Function& Instruction::function() const { return block_->function(); }

void Instruction::moveTo(Block& block, Instruction* position) {
  if (position == this)
    return;
  detach();
  block_ = &block;
  noteEdit();
  next_ = position;
  previous_ = position != nullptr ? position->previous_ : block.last_;
  (previous_ != nullptr ? previous_->next_ : block.first_) = this;
  (next_ != nullptr ? next_->previous_ : block.last_) = this;
  if (makesEdges())
    for (Block* target : blocks_)
      target->addEdgeFrom(block_);
}

/// Leaves `next_` alone, so that an iteration which stands on this instruction can go on.
void Instruction::detach() {
  if (block_ == nullptr)
    return;
  noteEdit();
  if (makesEdges())
    for (Block* target : blocks_)
      target->removeEdgeFrom(block_);
  (previous_ != nullptr ? previous_->next_ : block_->first_) = next_;
  (next_ != nullptr ? next_->previous_ : block_->last_) = previous_;
  block_ = nullptr;
}

void Instruction::erase() {
  detach();
  dropOperands();
}

void Instruction::replaceWith(Value* replacement) {
  if (replacement->is<Instruction>() && replacement->name().empty())
    replacement->setName(name());
  replaceAllUsesWith(replacement);
  erase();
}

void Instruction::addBlock(Block* block) {
  noteEdit();
  blocks_.push_back(block);
  if (makesEdges())
    block->addEdgeFrom(block_);
}

void Instruction::setBlock(unsigned index, Block* block) {
  if (makesEdges()) {
    block->addEdgeFrom(block_);
    blocks_[index]->removeEdgeFrom(block_);
  }
  blocks_[index] = block;
  noteEdit();
}

void Instruction::replaceBlock(const Block* from, Block* to) {
  for (unsigned index = 0; index < blocks_.size(); ++index)
    if (blocks_[index] == from)
      setBlock(index, to);
}

void Instruction::addPair(Value* value, Block* block) {
  addOperand(value);
  addBlock(block);
}

void Instruction::removePair(unsigned index) {
  if (makesEdges())
    blocks_[index]->removeEdgeFrom(block_);
  blocks_.erase(blocks_.begin() + index);
  removeOperand(index);
}

Value* Instruction::incoming(const Block* predecessor) const {
  const auto found = std::ranges::find(blocks_, predecessor);
  return found == blocks_.end() ? nullptr : operand(found - blocks_.begin());
}

void Instruction::setIncoming(Block* predecessor, Value* value) {
  const auto found = std::ranges::find(blocks_, predecessor);
  if (found == blocks_.end())
    addPair(value, predecessor);
  else
    setOperand(found - blocks_.begin(), value);
}

Function* Instruction::directCallee() const {
  auto* function = op_ == Op::Call ? callee()->as<Function>() : nullptr;
  const bool fits = function != nullptr && signaturesAgree(function->valueType(), elementType_);
  return fits ? function : nullptr;
}

} // namespace brisk
