#include "frontend/lower/expressions.h"

#include "frontend/check/constants.h"
#include "frontend/lower/calls.h"
#include "frontend/lower/places.h"
#include "frontend/lower/sequences.h"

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

/// They are evaluated in this order, unless it is reversed.
std::pair<Value*, Value*> valuesOf(FunctionState& f, const Expr& a, const Expr& b,
                                   bool isReversed) {
  Value* first = valueOf(f, isReversed ? b : a);
  Value* second = valueOf(f, isReversed ? a : b);
  return isReversed ? std::pair(second, first) : std::pair(first, second);
}

Value* operation(FunctionState& f, const Binary& node) {
  const auto [left, right] = valuesOf(f, *node.left, *node.right, node.isReversed);
  return f.builder.binary(node.op, left, right);
}

Value* isNonZero(Builder& builder, Value* scalar) {
  return builder.binaryWith(scalar->type().isFloat() ? Op::FNe : Op::Ne, scalar, 0);
}

/// An i1: whether a scalar differs from zero.
Value* truthOf(FunctionState& f, const Expr& expression) {
  const Located located(f.builder, expression.where);
  if (const auto* binary = expression.as<Binary>(); binary != nullptr && givesTruth(binary->op))
    return operation(f, *binary);
  const auto* negation = expression.as<Not>();
  if (negation == nullptr)
    return isNonZero(f.builder, valueOf(f, expression));
  return f.builder.binaryWith(Op::Xor, truthOf(f, *negation->operand), 1);
}

Value* valueOfNode(FunctionState& f, const Constant& node, const Expr& expression) {
  return f.function.context().number(f.types(expression.type), node.value);
}

Value* valueOfNode(FunctionState& f, const Read& node, const Expr& expression) {
  const Place source = placeOf(f, *node.place);
  if (expression.type.isScalar())
    return load(f, source);
  return expression.type.isRecord() ? source.address : nullptr;
}

Value* valueOfNode(FunctionState& f, const AddressOf& node, const Expr& /*expression*/) {
  return placeOf(f, *node.place).address;
}

Value* valueOfNode(FunctionState& f, const Conversion& node, const Expr& expression) {
  if (expression.type.isBool())
    return f.builder.resize(truthOf(f, *node.operand), expression.type.bits());
  Value* operand = valueOf(f, *node.operand);
  return expression.type.isVoid() ? nullptr
                                  : converted(f, operand, node.operand->type, expression.type);
}

Value* valueOfNode(FunctionState& f, const Binary& node, const Expr& expression) {
  Value* result = operation(f, node);
  return givesTruth(node.op) ? f.builder.resize(result, expression.type.bits()) : result;
}

Value* valueOfNode(FunctionState& f, const FloatNegation& node, const Expr& expression) {
  Value* bits = f.builder.cast(Op::Bitcast, valueOf(f, *node.operand), f.builder.integerType(32));
  return f.builder.cast(Op::Bitcast, f.builder.binaryWith(Op::Xor, bits, floatSignBit),
                        f.types(expression.type));
}

Value* valueOfNode(FunctionState& f, const Offset& node, const Expr& expression) {
  const auto [pointer, index] = valuesOf(f, *node.pointer, *node.index, node.isReversed);
  const Expr* array = decayedArray(*node.pointer);
  if (array == nullptr || array->type.size() == 0)
    return f.builder.gep(f.types(expression.type.pointee()), pointer, {index});
  Value* element = f.builder.gep(f.types(array->type), pointer, {f.builder.word(0), index});
  if (auto* instruction = element->as<Instruction>())
    instruction->set(Flag::Inside, node.isSubscript && isBoundedMember(*array));
  return element;
}

Value* valueOfNode(FunctionState& f, const Not& /*node*/, const Expr& expression) {
  return f.builder.resize(truthOf(f, expression), expression.type.bits());
}

Value* valueOfNode(FunctionState& f, const Logical& node, const Expr& expression) {
  Block* second = f.function.addBlock(node.isAnd ? "and" : "or");
  Block* after = f.function.addBlock();
  branchOn(f, *node.left, node.isAnd ? second : after, node.isAnd ? after : second);
  f.builder.enter(second);
  Value* decisive = truthOf(f, *node.right);
  const Block* last = &f.builder.block();
  f.builder.enter(after);
  Instruction* result = f.builder.phi(decisive->type());
  for (Block* predecessor : after->predecessors())
    result->addPair(predecessor == last ? decisive : f.function.context().boolean(!node.isAnd),
                    predecessor);
  return f.builder.resize(result, expression.type.bits());
}

Value* valueOfNode(FunctionState& f, const Conditional& node, const Expr& expression) {
  const CType type = expression.type;
  Block* ifTrue = f.function.addBlock("then");
  Block* ifFalse = f.function.addBlock("else");
  Block* after = f.function.addBlock("endif");
  Instruction* result = nullptr;
  if (type.isRecord())
    result = f.builder.local(f.types(type));
  else if (type.isScalar())
    result = Builder(*after, f.builder.location).phi(f.types(type));

  branchOn(f, *node.condition, ifTrue, ifFalse);
  for (const auto& [block, arm] : {std::pair(ifTrue, node.ifTrue), {ifFalse, node.ifFalse}}) {
    f.builder.enter(block);
    if (type.isRecord())
      copyRecord(f, {result, type}, *arm);
    else if (Value* outcome = valueOf(f, *arm))
      result->addPair(outcome, &f.builder.block());
    f.builder.jump(after);
  }
  f.builder.enter(after);
  return result;
}

Value* valueOfNode(FunctionState& f, const Assembly& /*node*/, const Expr& expression) {
  return valueOfSequence(f, expression);
}

Value* valueOfNode(FunctionState& f, const Comma& node, const Expr& expression) {
  if (f.definition.hasAssembly)
    return valueOfSequence(f, expression);
  valueOf(f, *node.left);
  return valueOf(f, *node.right);
}

/// As in cc65, the target's address is worked out before the value.
Value* valueOfNode(FunctionState& f, const Assignment& node, const Expr& expression) {
  const Place target = placeOf(f, *node.target);
  if (!expression.type.isRecord())
    return store(f, target, valueOf(f, *node.value));
  copyRecord(f, target, *node.value);
  return target.address;
}

Value* valueOfNode(FunctionState& f, const Update& node, const Expr& /*expression*/) {
  const Place target = placeOf(f, *node.target);
  Value* operand = valueOf(f, *node.operand);
  Value* old = load(f, target);
  f.placeholders = {old, operand};
  Value* updated = store(f, target, valueOf(f, *node.result), node.isIncrement);
  return node.yieldsOldValue ? old : updated;
}

Value* valueOfNode(const FunctionState& f, const Placeholder& node, const Expr& /*expression*/) {
  return f.placeholders[static_cast<std::size_t>(node)];
}

Value* valueOfNode(FunctionState& f, const Call& node, const Expr& expression) {
  return valueOfCall(f, node, expression.type);
}

} // namespace

Value* valueOf(FunctionState& f, const Expr& expression) {
  const Located located(f.builder, expression.where);
  return std::visit(
      [&](const auto& node) -> Value* {
        if constexpr (requires { valueOfNode(f, node, expression); })
          return valueOfNode(f, node, expression);
        else
          throw InternalError("an object is used as a value without being read");
      },
      expression.node);
}

void branchOn(FunctionState& f, const Expr& condition, Block* ifTrue, Block* ifFalse) {
  const Located located(f.builder, condition.where);
  if (const auto known = constantTruth(condition)) {
    f.builder.jump(*known ? ifTrue : ifFalse);
  } else if (const auto* negation = condition.as<Not>()) {
    branchOn(f, *negation->operand, ifFalse, ifTrue);
  } else if (const auto* logical = condition.as<Logical>()) {
    Block* second = f.function.addBlock(logical->isAnd ? "and" : "or");
    branchOn(f, *logical->left, logical->isAnd ? second : ifTrue,
             logical->isAnd ? ifFalse : second);
    f.builder.enter(second);
    branchOn(f, *logical->right, ifTrue, ifFalse);
  } else {
    Value* test = truthOf(f, condition);
    f.builder.branch(test, ifTrue, ifFalse);
  }
}

Value* converted(FunctionState& f, Value* scalar, CType from, CType to) {
  if (to.isBool())
    return from.isBool() ? scalar : f.builder.resize(isNonZero(f.builder, scalar), to.bits());
  if (from.isFloat() != to.isFloat()) {
    if (to.isInteger() && to.size() == 1)
      return f.builder.resize(f.builder.cast(Op::FloatToSigned, scalar, f.builder.integerType(16)),
                              8);
    return f.builder.cast(floatConversion(from, to), scalar, f.types(to));
  }
  if (to.isFloat() || (from.isPointer() && to.isPointer()))
    return scalar;
  if (from.isPointer())
    scalar = f.builder.cast(Op::PtrToInt, scalar, f.builder.integerType(from.bits()));
  scalar = f.builder.resize(scalar, to.bits(), from.isSigned());
  return to.isPointer() ? f.builder.cast(Op::IntToPtr, scalar, f.types(to)) : scalar;
}

} // namespace brisk::c
