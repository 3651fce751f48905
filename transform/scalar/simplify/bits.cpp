/// Rules for masks and shifts.
#include "transform/scalar/simplify/rules.h"
#include "transform/utils/patterns.h"

namespace brisk {

namespace {

Value* logicWithConstant(Op op, Value* a, Number& mask, Builder& builder) {
  if (mask.isZero())
    return op == Op::And ? &mask : a;
  if (mask.isAllOnes() && op != Op::Xor)
    return op == Op::And ? a : &mask;
  if (const auto inner = matchConstant(a, op))
    return builder.binary(op, inner->value, builder.binary(op, inner->number, &mask));
  if (const auto* test = a->as<Instruction>(); test != nullptr && isComparison(test->op()))
    return builder.binary(inverted(test->op()), test->operand(0), test->operand(1));
  // `-(x & 1) & mask` avoids a branch, which the 6502 has no reason to.
  if (const Instruction* negation = match(a, Op::Sub);
      negation != nullptr && op == Op::And && negation->hasOneUse() && isZero(negation->operand(0)))
    if (const auto bit = matchConstant(negation->operand(1), Op::And); bit && bit->number->isOne())
      return builder.select(builder.binaryWith(Op::Ne, bit->instruction, 0), &mask,
                            negation->operand(0));
  // Masks go inside, where they meet each other: updates of several bit-fields become one.
  if (const auto inner = matchOnlyUse(a, Op::Or); inner && op == Op::And)
    return builder.binaryWith(
        Op::Or, builder.binaryWith(Op::And, inner->value, mask.value() & ~inner->constant()),
        inner->constant() & mask.value());
  if (const auto inner = matchConstant(a, Op::And); inner && op == Op::Or)
    if (wrapUnsigned(~(inner->constant() | mask.value()), a->type().bits()) == 0)
      return builder.binary(Op::Or, inner->value, &mask);
  return nullptr;
}

/// `(x op y) op y`, and `(x & y) | y` and its dual.
Value* absorb(Op op, Value* a, Value* b) {
  const auto* inner = a->as<Instruction>();
  if (inner == nullptr || inner->op() < Op::And || inner->op() > Op::Xor ||
      (inner->operand(0) != b && inner->operand(1) != b))
    return nullptr;
  if (op == Op::Xor)
    return inner->op() == Op::Xor ? inner->operand(inner->operand(0) == b ? 1 : 0) : nullptr;
  if (inner->op() == Op::Xor)
    return nullptr;
  return inner->op() == op ? a : b;
}

/// Truth values combine as single bits, so that a test of the result needs no number.
Value* combineFlags(Op op, Value* a, Value* b, Builder& builder) {
  const auto flagOf = [&](Value* value) -> Value* {
    if (const auto* number = value->as<Number>())
      return number->isOne() ? builder.context().boolean(true) : nullptr;
    const Instruction* extension = match(value, Op::ZExt);
    return extension != nullptr && extension->operand(0)->type().bits() == 1 ? extension->operand(0)
                                                                             : nullptr;
  };
  Value* left = flagOf(a);
  Value* right = flagOf(b);
  return left != nullptr && right != nullptr
             ? builder.cast(Op::ZExt, builder.binary(op, left, right), a->type())
             : nullptr;
}

/// A shift one way and then the other is one shift and a mask.
Value* reverseShift(Op op, const WithConstant& inner, unsigned count, Builder& builder) {
  const unsigned bits = inner.value->type().bits();
  const unsigned first = inner.number->toUnsigned();
  if (first >= bits || (first != count && !inner.instruction->hasOneUse()))
    return nullptr;
  if (op == Op::AShr)
    return first == count && (bits - count) % 8 == 0
               ? builder.resize(builder.resize(inner.value, bits - count), bits, true)
               : nullptr;
  // Moving whole bytes is free, so the sum of the counts says nothing of the cost.
  if (first != count && (first % 8 == 0 || count % 8 == 0))
    return nullptr;
  const mpz_class all = powerOfTwo(bits) - 1;
  Value* moved = first > count
                     ? builder.binaryWith(inner.instruction->op(), inner.value, first - count)
                     : builder.binaryWith(op, inner.value, count - first);
  return builder.binaryWith(Op::And, moved,
                            op == Op::Shl ? mpz_class(all << count) : mpz_class(all >> count));
}

} // namespace

Value* simplifyLogic(Instruction& operation, Builder& builder) {
  const Op op = operation.op();
  Value* a = operation.operand(0);
  Value* b = operation.operand(1);
  if (a == b)
    return op == Op::Xor ? builder.context().number(a->type(), 0) : a;
  if (Value* flags = combineFlags(op, a, b, builder))
    return flags;
  if (auto* mask = b->as<Number>())
    return logicWithConstant(op, a, *mask, builder);
  for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)})
    if (Value* absorbed = absorb(op, x, y))
      return absorbed;
  const auto left = matchConstant(a, Op::And);
  const auto right = matchConstant(b, Op::And);
  if (left && right && left->value == right->value)
    return builder.binary(Op::And, left->value, builder.binary(op, left->number, right->number));
  return nullptr;
}

Value* simplifyShift(Instruction& shift, Builder& builder) {
  const Op op = shift.op();
  Value* value = shift.operand(0);
  if (isZero(value) || isZero(shift.operand(1)))
    return value;
  const auto* number = shift.operand(1)->as<Number>();
  if (number == nullptr)
    return nullptr;
  const unsigned bits = value->type().bits();
  const unsigned count = number->toUnsigned();
  if (count >= bits)
    return op == Op::AShr ? builder.binaryWith(op, value, bits - 1)
                          : builder.context().number(value->type(), 0);
  // Each bit of a shift costs, so a shorter shift that is needed anyway is worth building on.
  if (const auto inner = matchOnlyUse(value, op))
    return builder.binaryWith(op, inner->value,
                              std::min<std::uint64_t>(count + inner->number->toUnsigned(), bits));
  if (const auto inner = matchOnlyUse(value, Op::Mul); inner && op == Op::Shl)
    return builder.binaryWith(Op::Mul, inner->value, inner->constant() << count);
  auto opposite = matchConstant(value, op == Op::Shl ? Op::LShr : Op::Shl);
  if (!opposite && op == Op::Shl)
    opposite = matchConstant(value, Op::AShr);
  return opposite ? reverseShift(op, *opposite, count, builder) : nullptr;
}

} // namespace brisk
