#include "ir/builder.h"

#include "ir/address.h"
#include "ir/fold.h"

namespace brisk {

Value* Builder::binary(Op op, Value* a, Value* b) {
  if (op == Op::PtrDiff)
    return foldOrAdd(op, integerType(16), {a, b});
  return foldOrAdd(op, givesTruth(op) ? integerType(1) : a->type(), {a, b});
}

Value* Builder::binaryWith(Op op, Value* a, const mpz_class& b) {
  const Type type = classOf(op) == OpClass::Shift ? integerType(8) : a->type();
  return binary(op, a, context().number(type, b));
}

Value* Builder::cast(Op op, Value* value, Type to) { return foldOrAdd(op, to, {value}); }

Value* Builder::resize(Value* value, unsigned bits, bool isSigned) {
  const unsigned from = value->type().bits();
  if (from == bits)
    return value;
  const Op extension = isSigned ? Op::SExt : Op::ZExt;
  return cast(bits < from ? Op::Trunc : extension, value, integerType(bits));
}

Value* Builder::select(Value* condition, Value* ifTrue, Value* ifFalse) {
  const Type type = ifTrue->type() == ifFalse->type() ? ifTrue->type() : context().bytePointer();
  return foldOrAdd(Op::Select, type, {condition, ifTrue, ifFalse});
}

Value* Builder::gep(Type elementType, Value* pointer, const std::vector<Value*>& indices) {
  std::vector<Value*> operands(std::from_range, indices);
  operands.insert(operands.begin(), pointer);
  const Type selected = offsetOf(elementType, indices).selected;
  assert(selected);
  return foldOrAdd(Op::Gep, context().types.pointer(selected), operands, elementType);
}

Value* Builder::offset(Value* pointer, Value* bytes) {
  const auto* number = bytes->as<Number>();
  return number != nullptr && number->isZero() ? pointer : gep(integerType(8), pointer, {bytes});
}

Instruction* Builder::phi(Type type) {
  Instruction* created = add(Op::Phi, type, {});
  Instruction* position = block_->first();
  while (position != created && position->op() == Op::Phi)
    position = position->next();
  created->moveBefore(*position);
  return created;
}

Instruction* Builder::local(Type elementType) {
  Instruction* created = add(Op::Alloca, context().types.pointer(elementType), {});
  created->setElementType(elementType);
  created->moveTo(*function().entry(), function().entry()->first());
  return created;
}

Instruction* Builder::load(Type type, Value* pointer) { return add(Op::Load, type, {pointer}); }

Instruction* Builder::store(Value* pointer, Value* value) {
  return addVoid(Op::Store, {pointer, value});
}

Instruction* Builder::memCopy(Value* to, Value* from, Value* size) {
  return addVoid(Op::MemCopy, {to, from, size});
}

Instruction* Builder::memSet(Value* to, Value* byte, Value* size) {
  return addVoid(Op::MemSet, {to, byte, size});
}

Instruction* Builder::call(Type functionType, Value* callee, const std::vector<Value*>& arguments) {
  Instruction* created = add(Op::Call, functionType.result(), {callee});
  created->setElementType(functionType);
  for (Value* argument : arguments)
    created->addOperand(argument);
  return created;
}

Instruction* Builder::jump(Block* target) {
  Instruction* created = addVoid(Op::Jump, {});
  created->addBlock(target);
  return created;
}

Instruction* Builder::branch(Value* condition, Block* ifTrue, Block* ifFalse) {
  Instruction* created = addVoid(Op::Branch, {condition});
  created->addBlock(ifTrue);
  created->addBlock(ifFalse);
  return created;
}

Instruction* Builder::switchOn(Value* value, Block* otherwise) {
  Instruction* created = addVoid(Op::Switch, {value});
  created->addBlock(otherwise);
  return created;
}

Instruction* Builder::ret(Value* value) {
  return value != nullptr ? addVoid(Op::Return, {value}) : addVoid(Op::Return, {});
}

Instruction* Builder::unreachable() { return addVoid(Op::Unreachable, {}); }

Instruction* Builder::add(Op op, Type type, const std::vector<Value*>& operands) {
  Instruction* created = function().create(op, type, operands);
  created->location = location;
  return insert(created);
}

Instruction* Builder::insert(Instruction* instruction) {
  instruction->moveTo(*block_, position_);
  return instruction;
}

Value* Builder::foldOrAdd(Op op, Type type, const std::vector<Value*>& operands, Type elementType) {
  if (Value* folded = foldConstants(context(), op, type, operands, elementType))
    return folded;
  Instruction* created = add(op, type, operands);
  created->setElementType(elementType);
  return created;
}

Instruction* Builder::addVoid(Op op, const std::vector<Value*>& operands) {
  return add(op, context().types.voidType(), operands);
}

} // namespace brisk
