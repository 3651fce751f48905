#include "frontend/check/constants.h"
#include "frontend/lower/function_lowering.h"

namespace brisk::c {

namespace {

/// A last member may run on past its declared length, and so may any member of a union.
bool isBoundedMember(const Expr& array) {
  const auto* access = array.as<MemberAccess>();
  if (access == nullptr || array.type.size() == 0)
    return false;
  const Record& record = access->record->type.record();
  return !record.isUnion && access->member != &record.members.back();
}

} // namespace

Value* FunctionLowering::value(const Expr& expression) {
  const Located located(builder_, expression.where);
  return std::visit(
      [&](const auto& node) -> Value* {
        if constexpr (requires { this->value(node, expression); })
          return this->value(node, expression);
        else
          throw InternalError("an object is used as a value without being read");
      },
      expression.node);
}

Value* FunctionLowering::value(const Constant& node, const Expr& expression) {
  return function_.context().number(types_(expression.type), node.value);
}

Value* FunctionLowering::value(const Read& node, const Expr& expression) {
  const Place source = place(*node.place);
  if (expression.type.isScalar())
    return load(source);
  return expression.type.isRecord() ? source.address : nullptr;
}

Value* FunctionLowering::value(const AddressOf& node, const Expr& /*expression*/) {
  return place(*node.place).address;
}

Value* FunctionLowering::value(const Conversion& node, const Expr& expression) {
  if (expression.type.isBool())
    return builder_.resize(truth(*node.operand), expression.type.bits());
  Value* operand = value(*node.operand);
  return expression.type.isVoid() ? nullptr
                                  : converted(operand, node.operand->type, expression.type);
}

Value* FunctionLowering::converted(Value* scalar, CType from, CType to) {
  if (to.isBool())
    return from.isBool() ? scalar : builder_.resize(isNonZero(scalar), to.bits());
  if (from.isFloat() != to.isFloat()) {
    if (to.isInteger() && to.size() == 1)
      return builder_.resize(builder_.cast(Op::FloatToSigned, scalar, builder_.integerType(16)), 8);
    return builder_.cast(floatConversion(from, to), scalar, types_(to));
  }
  if (to.isFloat() || (from.isPointer() && to.isPointer()))
    return scalar;
  if (from.isPointer())
    scalar = builder_.cast(Op::PtrToInt, scalar, builder_.integerType(from.bits()));
  scalar = builder_.resize(scalar, to.bits(), from.isSigned());
  return to.isPointer() ? builder_.cast(Op::IntToPtr, scalar, types_(to)) : scalar;
}

Value* FunctionLowering::value(const Binary& node, const Expr& expression) {
  Value* result = operation(node);
  return givesTruth(node.op) ? builder_.resize(result, expression.type.bits()) : result;
}

Value* FunctionLowering::operation(const Binary& node) {
  const auto [left, right] = values(*node.left, *node.right, node.isReversed);
  return builder_.binary(node.op, left, right);
}

std::pair<Value*, Value*> FunctionLowering::values(const Expr& a, const Expr& b, bool isReversed) {
  Value* first = value(isReversed ? b : a);
  Value* second = value(isReversed ? a : b);
  return isReversed ? std::pair(second, first) : std::pair(first, second);
}

Value* FunctionLowering::value(const FloatNegation& node, const Expr& expression) {
  Value* bits = builder_.cast(Op::Bitcast, value(*node.operand), builder_.integerType(32));
  return builder_.cast(Op::Bitcast, builder_.binaryWith(Op::Xor, bits, floatSignBit),
                       types_(expression.type));
}

Value* FunctionLowering::value(const Offset& node, const Expr& expression) {
  const auto [pointer, index] = values(*node.pointer, *node.index, node.isReversed);
  const Expr* array = decayedArray(*node.pointer);
  if (array == nullptr || array->type.size() == 0)
    return builder_.gep(types_(expression.type.pointee()), pointer, {index});
  Value* element = builder_.gep(types_(array->type), pointer, {word(0), index});
  if (auto* instruction = element->as<Instruction>())
    instruction->set(Flag::Inside, node.isSubscript && isBoundedMember(*array));
  return element;
}

Value* FunctionLowering::value(const Not& /*node*/, const Expr& expression) {
  return builder_.resize(truth(expression), expression.type.bits());
}

Value* FunctionLowering::value(const Logical& node, const Expr& expression) {
  Block* second = function_.addBlock(node.isAnd ? "and" : "or");
  Block* after = function_.addBlock();
  branchOn(*node.left, node.isAnd ? second : after, node.isAnd ? after : second);
  enter(second);
  Value* decisive = truth(*node.right);
  const Block* last = &builder_.block();
  enter(after);
  Instruction* result = builder_.phi(decisive->type());
  for (Block* predecessor : after->predecessors())
    result->addPair(predecessor == last ? decisive : function_.context().boolean(!node.isAnd),
                    predecessor);
  return builder_.resize(result, expression.type.bits());
}

Value* FunctionLowering::value(const Conditional& node, const Expr& expression) {
  const CType type = expression.type;
  Block* ifTrue = function_.addBlock("then");
  Block* ifFalse = function_.addBlock("else");
  Block* after = function_.addBlock("endif");
  Instruction* result = nullptr;
  if (type.isRecord())
    result = builder_.local(types_(type));
  else if (type.isScalar())
    result = Builder(*after, builder_.location).phi(types_(type));

  branchOn(*node.condition, ifTrue, ifFalse);
  for (const auto& [block, arm] : {std::pair(ifTrue, node.ifTrue), {ifFalse, node.ifFalse}}) {
    enter(block);
    if (type.isRecord())
      copy({result, type}, *arm);
    else if (Value* outcome = value(*arm))
      result->addPair(outcome, &builder_.block());
    builder_.jump(after);
  }
  enter(after);
  return result;
}

Value* FunctionLowering::value(const Assembly& /*node*/, const Expr& expression) {
  return valueOfSequence(expression);
}

Value* FunctionLowering::value(const Comma& node, const Expr& expression) {
  if (definition_.hasAssembly)
    return valueOfSequence(expression);
  value(*node.left);
  return value(*node.right);
}

/// As in cc65, the target's address is worked out before the value.
Value* FunctionLowering::value(const Assignment& node, const Expr& expression) {
  const Place target = place(*node.target);
  if (!expression.type.isRecord())
    return store(target, value(*node.value));
  copy(target, *node.value);
  return target.address;
}

Value* FunctionLowering::value(const Update& node, const Expr& /*expression*/) {
  const Place target = place(*node.target);
  Value* operand = value(*node.operand);
  Value* old = load(target);
  placeholders_ = {old, operand};
  Value* updated = store(target, value(*node.result), node.isIncrement);
  return node.yieldsOldValue ? old : updated;
}

Value* FunctionLowering::value(const Placeholder& node, const Expr& /*expression*/) {
  return placeholders_[static_cast<std::size_t>(node)];
}

Value* FunctionLowering::truth(const Expr& expression) {
  const Located located(builder_, expression.where);
  if (const auto* binary = expression.as<Binary>(); binary != nullptr && givesTruth(binary->op))
    return operation(*binary);
  const auto* negation = expression.as<Not>();
  if (negation == nullptr)
    return isNonZero(value(expression));
  return builder_.binaryWith(Op::Xor, truth(*negation->operand), 1);
}

Value* FunctionLowering::isNonZero(Value* scalar) {
  return builder_.binaryWith(scalar->type().isFloat() ? Op::FNe : Op::Ne, scalar, 0);
}

void FunctionLowering::branchOn(const Expr& condition, Block* ifTrue, Block* ifFalse) {
  const Located located(builder_, condition.where);
  if (const auto known = constantTruth(condition)) {
    builder_.jump(*known ? ifTrue : ifFalse);
  } else if (const auto* negation = condition.as<Not>()) {
    branchOn(*negation->operand, ifFalse, ifTrue);
  } else if (const auto* logical = condition.as<Logical>()) {
    Block* second = function_.addBlock(logical->isAnd ? "and" : "or");
    branchOn(*logical->left, logical->isAnd ? second : ifTrue, logical->isAnd ? ifFalse : second);
    enter(second);
    branchOn(*logical->right, ifTrue, ifFalse);
  } else {
    Value* test = truth(condition);
    builder_.branch(test, ifTrue, ifFalse);
  }
}

} // namespace brisk::c
