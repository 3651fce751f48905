/// Makes instructions at one position. Pure operations on constants come back as constants.
#pragma once

#include "ir/module.h"

namespace brisk {

class Builder {
public:
  /// Appends to `block`.
  explicit Builder(Block& block, SourceLocation where = {}) : location(where), block_(&block) {}
  /// Inserts before `position`, with its location.
  explicit Builder(Instruction& position)
      : location(position.location), block_(position.block()), position_(&position) {}

  [[nodiscard]] Block& block() const { return *block_; }
  [[nodiscard]] Function& function() const { return block_->function(); }
  [[nodiscard]] Context& context() const { return function().context(); }
  [[nodiscard]] Type integerType(unsigned bits) const { return context().types.integer(bits); }
  [[nodiscard]] Number* integer(unsigned bits, const mpz_class& value) const {
    return context().integer(bits, value);
  }

  /// Any two-operand operation, comparisons included.
  Value* binary(Op op, Value* a, Value* b);
  /// The same with a constant of the type that the operation needs.
  Value* binaryWith(Op op, Value* a, const mpz_class& b);
  Value* cast(Op op, Value* value, Type to);
  /// Truncates or extends an integer, or leaves it as it is.
  Value* resize(Value* value, unsigned bits, bool isSigned = false);
  Value* select(Value* condition, Value* ifTrue, Value* ifFalse);
  Value* gep(Type elementType, Value* pointer, const std::vector<Value*>& indices);
  /// `pointer` plus an i16 count of bytes.
  Value* offset(Value* pointer, Value* bytes);
  /// A phi with no inputs yet, at the top of the block.
  Instruction* phi(Type type);

  /// An alloca, at the top of the entry block.
  Instruction* local(Type elementType);
  Instruction* load(Type type, Value* pointer);
  Instruction* store(Value* pointer, Value* value);
  Instruction* memCopy(Value* to, Value* from, Value* size);
  Instruction* memSet(Value* to, Value* byte, Value* size);
  Instruction* call(Type functionType, Value* callee, const std::vector<Value*>& arguments);

  Instruction* jump(Block* target);
  Instruction* branch(Value* condition, Block* ifTrue, Block* ifFalse);
  /// Add the cases with `Instruction::addPair`.
  Instruction* switchOn(Value* value, Block* otherwise);
  Instruction* ret(Value* value = nullptr);
  Instruction* unreachable();

  /// Any instruction, unfolded.
  Instruction* add(Op op, Type type, const std::vector<Value*>& operands);
  Instruction* insert(Instruction* instruction);

  SourceLocation location;

private:
  Value* foldOrAdd(Op op, Type type, const std::vector<Value*>& operands, Type elementType = {});
  Instruction* addVoid(Op op, const std::vector<Value*>& operands);

  Block* block_;
  Instruction* position_ = nullptr;
};

} // namespace brisk
