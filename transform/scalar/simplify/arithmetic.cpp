/// Rules for sums, products and quotients.
#include "transform/scalar/simplify/rules.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

/// The other operand of a commutative `op` that has `known` as one, or null.
Value* partnerOf(Value* known, Value* value, Op op) {
  const Instruction* operation = match(value, op);
  if (operation == nullptr)
    return nullptr;
  if (operation->operand(0) == known)
    return operation->operand(1);
  return operation->operand(1) == known ? operation->operand(0) : nullptr;
}

/// The `x` of `0 - x`, or null.
Value* negatedValue(Value* value) {
  const Instruction* difference = match(value, Op::Sub);
  return difference != nullptr && isZero(difference->operand(0)) ? difference->operand(1) : nullptr;
}

Value* negate(Builder& builder, Value* value) {
  return builder.binary(Op::Sub, builder.context().number(value->type(), 0), value);
}

Value* addConstant(Value* a, Number& addend, Builder& builder) {
  if (addend.isZero())
    return a;
  if (const auto inner = matchConstant(a, Op::Add))
    return builder.binaryWith(Op::Add, inner->value, inner->constant() + addend.value());
  if (const Instruction* inner = match(a, Op::Sub);
      inner != nullptr && inner->operand(0)->is<Number>())
    return builder.binary(Op::Sub, builder.binary(Op::Add, inner->operand(0), &addend),
                          inner->operand(1));
  if (const auto inner = matchOnlyUse(a, Op::Xor); inner && inner->number->isAllOnes())
    return builder.binary(Op::Sub, builder.binaryWith(Op::Add, &addend, -1), inner->value);
  // Constants that a variable stands between meet, and one addition goes.
  if (const Instruction* inner = match(a, Op::Add); inner != nullptr && inner->hasOneUse())
    for (const unsigned side : {0, 1})
      if (const auto deep = matchOnlyUse(inner->operand(side), Op::Add))
        return builder.binaryWith(Op::Add,
                                  builder.binary(Op::Add, deep->value, inner->operand(1 - side)),
                                  deep->constant() + addend.value());
  return nullptr;
}

/// `(x + A) op (y + B)` is `(x op y) + (A op B)`.
Value* gatherConstants(Op op, Value* a, Value* b, Builder& builder) {
  const auto left = matchOnlyUse(a, Op::Add);
  const auto right = matchOnlyUse(b, Op::Add);
  if (!left || !right)
    return nullptr;
  return builder.binary(Op::Add, builder.binary(op, left->value, right->value),
                        builder.binary(op, left->number, right->number));
}

/// `x * K op y * K` is `(x op y) * K`.
Value* factorOut(Op op, Value* a, Value* b, Builder& builder) {
  const auto left = matchOnlyUse(a, Op::Mul);
  const auto right = matchOnlyUse(b, Op::Mul);
  if (!left || !right || left->number != right->number)
    return nullptr;
  return builder.binary(Op::Mul, builder.binary(op, left->value, right->value), left->number);
}

bool isOnlySubscript(const Value& value) {
  return std::ranges::all_of(value.uses(),
                             [](Use use) { return match(use.user, Op::Gep) != nullptr; });
}

/// A constant that is added last to a subscript becomes part of the address.
Value* addConstantLast(const Instruction& sum, Builder& builder) {
  if (sum.operand(1)->isConstant() || !isOnlySubscript(sum))
    return nullptr;
  for (const unsigned side : {0, 1})
    if (const auto inner = matchOnlyUse(sum.operand(side), Op::Add))
      return builder.binary(Op::Add, builder.binary(Op::Add, inner->value, sum.operand(1 - side)),
                            inner->number);
  return nullptr;
}

Value* simplifyAdd(Value* a, Value* b, Builder& builder) {
  if (auto* addend = b->as<Number>())
    return addConstant(a, *addend, builder);
  if (a == b)
    return builder.binaryWith(Op::Shl, a, 1);
  for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (Value* subtracted = negatedValue(y))
      return builder.binary(Op::Sub, x, subtracted);
    if (const Instruction* inner = match(x, Op::Sub); inner != nullptr && inner->operand(1) == y)
      return inner->operand(0);
  }
  if (Value* product = factorOut(Op::Add, a, b, builder))
    return product;
  return gatherConstants(Op::Add, a, b, builder);
}

/// `a - a / d * d` is the remainder, which the division has already worked out.
Value* remainderOf(Value* a, Value* b, Builder& builder) {
  const Instruction* product = match(b, Op::Mul);
  if (product == nullptr || !product->hasOneUse())
    return nullptr;
  for (const unsigned side : {0, 1})
    for (const auto& [divide, remainder] :
         {std::pair(Op::UDiv, Op::URem), std::pair(Op::SDiv, Op::SRem)})
      if (const Instruction* quotient = match(product->operand(side), divide);
          quotient != nullptr && quotient->operand(0) == a &&
          quotient->operand(1) == product->operand(1 - side))
        return builder.binary(remainder, a, quotient->operand(1));
  return nullptr;
}

Value* simplifySub(Value* a, Value* b, Builder& builder) {
  if (a == b)
    return builder.context().number(a->type(), 0);
  if (const auto* number = b->as<Number>())
    return builder.binaryWith(Op::Add, a, -number->value());
  if (Value* rest = partnerOf(b, a, Op::Add))
    return rest;
  if (Value* rest = partnerOf(a, b, Op::Add))
    return negate(builder, rest);
  if (Value* added = negatedValue(b))
    return builder.binary(Op::Add, a, added);
  if (const Instruction* inner = match(b, Op::Sub)) {
    if (inner->operand(0) == a)
      return inner->operand(1);
    if (isZero(a) && inner->hasOneUse())
      return builder.binary(Op::Sub, inner->operand(1), inner->operand(0));
  }
  const auto right = matchConstant(b, Op::Add);
  if (const auto* number = a->as<Number>()) {
    if (right)
      return builder.binary(Op::Sub, builder.binary(Op::Sub, a, right->number), right->value);
    return number->isAllOnes() ? builder.binary(Op::Xor, b, a) : nullptr;
  }
  if (const auto left = matchConstant(a, Op::Add); left && right && left->value == right->value)
    return builder.binary(Op::Sub, left->number, right->number);
  if (Value* remainder = remainderOf(a, b, builder))
    return remainder;
  if (Value* product = factorOut(Op::Sub, a, b, builder))
    return product;
  return gatherConstants(Op::Sub, a, b, builder);
}

Value* simplifyMul(Value* a, Value* b, Builder& builder) {
  const auto* factor = b->as<Number>();
  if (factor == nullptr) {
    for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)})
      if (const Instruction* flag = match(y, Op::ZExt);
          flag != nullptr && flag->operand(0)->type().bits() == 1)
        return builder.select(flag->operand(0), x, builder.context().number(x->type(), 0));
    return nullptr;
  }
  if (factor->isZero())
    return b;
  if (const auto exponent = exactLog2(factor->value()))
    return builder.binaryWith(Op::Shl, a, *exponent);
  if (factor->isAllOnes())
    return negate(builder, a);
  if (const auto inner = matchOnlyUse(a, Op::Mul))
    return builder.binaryWith(Op::Mul, inner->value, inner->constant() * factor->value());
  // Neighbouring rows then share one product.
  if (const auto inner = matchOnlyUse(a, Op::Add); inner && a->type().bits() > 8)
    return builder.binaryWith(Op::Add, builder.binary(Op::Mul, inner->value, b),
                              inner->constant() * factor->value());
  if (const auto inner = matchOnlyUse(a, Op::Shl))
    return builder.binaryWith(Op::Mul, inner->value,
                              factor->value() << inner->number->toUnsigned());
  return nullptr;
}

Value* simplifyDivision(Op op, Value* a, Value* b, Builder& builder) {
  if (isZero(a))
    return a;
  const auto* divisor = b->as<Number>();
  if (divisor == nullptr)
    return nullptr;
  const bool isQuotient = op == Op::UDiv || op == Op::SDiv;
  const bool isSigned = op == Op::SDiv || op == Op::SRem;
  if (divisor->isOne() || (isSigned && divisor->isAllOnes()))
    return builder.binaryWith(Op::Mul, a, isQuotient ? divisor->value() : 0);
  const auto exponent = exactLog2(divisor->value());
  if (isSigned || !exponent)
    return nullptr;
  return isQuotient ? builder.binaryWith(Op::LShr, a, *exponent)
                    : builder.binaryWith(Op::And, a, divisor->value() - 1);
}

} // namespace

Value* simplifyArithmetic(Instruction& operation, Builder& builder) {
  Value* a = operation.operand(0);
  Value* b = operation.operand(1);
  switch (operation.op()) {
  case Op::Add: {
    Value* simpler = simplifyAdd(a, b, builder);
    return simpler != nullptr ? simpler : addConstantLast(operation, builder);
  }
  case Op::Sub: return simplifySub(a, b, builder);
  case Op::Mul: return simplifyMul(a, b, builder);
  default: return simplifyDivision(operation.op(), a, b, builder);
  }
}

} // namespace brisk
