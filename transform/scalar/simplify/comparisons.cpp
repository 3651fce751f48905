/// Rules for comparisons.
#include "analysis/range.h"
#include "ir/address.h"
#include "ir/fold.h"
#include "transform/scalar/simplify/rules.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

/// The values that the form of `value` alone allows.
Range evidentRange(Value* value) {
  const unsigned bits = value->type().bits();
  const Instruction* extension = matchExtension(value);
  return extension != nullptr
             ? castRange(extension->op(), Range::full(extension->operand(0)->type().bits()), bits)
             : Range::full(bits);
}

/// An ordering that is not already decided, against a constant.
Value* canonicalOrdering(Op op, Value* a, const Number& limit, Builder& builder) {
  switch (op) {
  case Op::ULe: return builder.binaryWith(Op::ULt, a, limit.value() + 1);
  case Op::SLe: return builder.binaryWith(Op::SLt, a, limit.value() + 1);
  case Op::UGe: return builder.binaryWith(Op::UGt, a, limit.value() - 1);
  case Op::SGe: return builder.binaryWith(Op::SGt, a, limit.value() - 1);
  case Op::ULt: return limit.isOne() ? builder.binaryWith(Op::Eq, a, 0) : nullptr;
  case Op::UGt: return limit.isZero() ? builder.binaryWith(Op::Ne, a, 0) : nullptr;
  default: return nullptr;
  }
}

/// `(x & mask) op 0`, where `x` is shifted: moving the mask instead is cheaper.
Value* testUnshifted(Op op, const WithConstant& masked, Builder& builder) {
  auto* shift = masked.value->as<Instruction>();
  if (shift == nullptr || !shift->hasOneUse() || classOf(shift->op()) != OpClass::Shift ||
      shift->op() == Op::AShr)
    return nullptr;
  Value* count = shift->operand(1);
  if (!count->is<Number>() &&
      (shift->operand(0)->is<Number>() || exactLog2(masked.constant()) == std::nullopt))
    return nullptr;
  Value* mask = builder.binary(shift->op() == Op::Shl ? Op::LShr : Op::Shl, masked.number, count);
  return builder.binaryWith(op, builder.binary(Op::And, shift->operand(0), mask), 0);
}

Value* testAgainstZero(Op op, Instruction& source, Builder& builder) {
  if (!source.hasOneUse())
    return nullptr;
  if (source.op() == Op::Sub || source.op() == Op::Xor || source.op() == Op::PtrDiff)
    return builder.binary(op, source.operand(0), source.operand(1));
  if (const auto masked = matchConstant(&source, Op::And))
    return testUnshifted(op, *masked, builder);
  if (const auto remainder = matchConstant(&source, Op::SRem);
      remainder && exactLog2(remainder->constant()))
    return builder.binaryWith(
        op, builder.binaryWith(Op::And, remainder->value, remainder->constant() - 1), 0);
  return nullptr;
}

/// The bits that a right shift keeps, in their old places.
Value* keptBits(Value* value, const WithConstant& shift, Builder& builder) {
  return builder.binaryWith(Op::And, value, -powerOfTwo(shift.number->toUnsigned()));
}

/// `x >> k == y >> k`, as when asking whether two points lie in one tile.
Value* equalityOfShifts(Op op, Value* a, Value* b, Builder& builder) {
  for (const Op shift : {Op::LShr, Op::AShr})
    if (const auto left = matchOnlyUse(a, shift), right = matchOnlyUse(b, shift);
        left && right && left->number == right->number && left->constant() % 8 != 0)
      return builder.binaryWith(
          op, keptBits(builder.binary(Op::Xor, left->value, right->value), *left, builder), 0);
  return nullptr;
}

Value* equalityWithConstant(Op op, Value* a, Number& number, Builder& builder) {
  if (a->type().bits() == 1)
    return (op == Op::Ne) == number.isZero() ? a : builder.binaryWith(Op::Xor, a, 1);
  if (const auto sum = matchOnlyUse(a, Op::Add))
    return builder.binaryWith(op, sum->value, number.value() - sum->constant());
  if (const auto flipped = matchOnlyUse(a, Op::Xor))
    return builder.binaryWith(op, flipped->value, number.value() ^ flipped->constant());
  if (const auto shifted = matchOnlyUse(a, Op::LShr)) {
    const mpz_class moved = number.value() << shifted->number->toUnsigned();
    if (moved < powerOfTwo(a->type().bits()) && (number.isZero() || shifted->constant() % 8 != 0))
      return builder.binaryWith(op, keptBits(shifted->value, *shifted, builder), moved);
  }
  if (const auto masked = matchConstant(a, Op::And);
      masked && masked->number == &number && exactLog2(number.value()))
    return builder.binaryWith(inverted(op), a, 0);
  return number.isZero() && a->is<Instruction>()
             ? testAgainstZero(op, *a->as<Instruction>(), builder)
             : nullptr;
}

/// A comparator's `(a > b) - (a < b)` is only ever compared with zero.
Value* testThreeWay(Op op, Value* outcome, const Number& number, Builder& builder) {
  const Instruction* difference = match(outcome, Op::Sub);
  const auto testOf = [&](unsigned side) -> const Instruction* {
    const Instruction* flag = match(difference->operand(side), Op::ZExt);
    const auto* test = flag != nullptr ? flag->operand(0)->as<Instruction>() : nullptr;
    return test != nullptr && isComparison(test->op()) ? test : nullptr;
  };
  const Instruction* above = difference != nullptr ? testOf(0) : nullptr;
  const Instruction* below = above != nullptr ? testOf(1) : nullptr;
  if (below == nullptr || !std::ranges::equal(above->operands(), below->operands()) ||
      below->op() != swapped(above->op()) ||
      (toUnsigned(above->op()) != Op::UGt && toUnsigned(above->op()) != Op::ULt))
    return nullptr;
  const unsigned bits = outcome->type().bits();
  const auto holds = [&](int value) {
    return *evaluateBinary(op, bits, wrapUnsigned(value, bits), number.value()) != 0;
  };
  if (holds(-1) == holds(0) && holds(0) == holds(1))
    return builder.context().boolean(holds(0));
  const Op unlikeZero = holds(1) == holds(-1)  ? Op::Ne
                        : holds(1) != holds(0) ? above->op()
                                               : below->op();
  return builder.binary(holds(0) ? inverted(unlikeZero) : unlikeZero, above->operand(0),
                        above->operand(1));
}

Value* compareWithConstant(Op op, Value* a, Number& number, Builder& builder) {
  const unsigned bits = a->type().bits();
  if (bits > 64)
    return nullptr;
  const Range range = evidentRange(a);
  if (const auto outcome =
          binaryRange(op, range, Range::constant(bits, number.toUnsigned())).onlyValue())
    return builder.context().boolean(*outcome != 0);
  if (const Instruction* extension = matchExtension(a);
      extension != nullptr && range.contains(number.toUnsigned()))
    return builder.binaryWith(extension->op() == Op::ZExt ? toUnsigned(op) : op,
                              extension->operand(0), number.value());
  if (const Instruction* choice = match(a, Op::Select);
      choice != nullptr && choice->operand(1)->is<Number>() && choice->operand(2)->is<Number>()) {
    Value* ifTrue = builder.binary(op, choice->operand(1), &number);
    return builder.select(choice->operand(0), ifTrue,
                          builder.binary(op, choice->operand(2), &number));
  }
  if (Value* direct = testThreeWay(op, a, number, builder))
    return direct;
  return isCommutative(op) ? equalityWithConstant(op, a, number, builder)
                           : canonicalOrdering(op, a, number, builder);
}

/// Whether the pointer is a constant distance into an object, and short of its end.
bool isInsideObject(const SplitAddress& address) {
  Type type;
  if (const auto* global = address.base->as<Global>(); global != nullptr && global->isDefined())
    type = global->valueType();
  else if (const Instruction* local = match(address.base, Op::Alloca))
    type = local->elementType();
  if (!type || !address.terms.empty())
    return false;
  return address.constant == 0 || (address.constant > 0 && type.isSized() &&
                                   address.constant < static_cast<std::int64_t>(type.size()));
}

Value* pointerEquality(Op op, Value* a, Value* b, Builder& builder) {
  const SplitAddress left = splitAddress(a);
  const SplitAddress right = splitAddress(b);
  if (left.base == right.base && left.terms.empty() && right.terms.empty())
    return builder.context().boolean((left.constant == right.constant) == (op == Op::Eq));
  const bool differ = isInsideObject(left) && (isZero(b) || isInsideObject(right));
  return differ ? builder.context().boolean(op == Op::Ne) : nullptr;
}

} // namespace

Value* simplifyComparison(Instruction& test, Builder& builder) {
  const Op op = test.op();
  Value* a = test.operand(0);
  Value* b = test.operand(1);
  if (a == b)
    return builder.context().boolean(*evaluateBinary(op, 8, 0, 0) != 0);
  if (a->type().isPointer())
    return isCommutative(op) ? pointerEquality(op, a, b, builder) : nullptr;
  if (auto* number = b->as<Number>())
    return compareWithConstant(op, a, *number, builder);
  if (Value* unshifted = isCommutative(op) ? equalityOfShifts(op, a, b, builder) : nullptr)
    return unshifted;
  const Instruction* left = matchExtension(a);
  const Instruction* right = matchExtension(b);
  if (left != nullptr && right != nullptr && left->op() == right->op() &&
      left->operand(0)->type() == right->operand(0)->type() && left->operand(0)->type().bits() != 1)
    return builder.binary(left->op() == Op::ZExt ? toUnsigned(op) : op, left->operand(0),
                          right->operand(0));
  return nullptr;
}

} // namespace brisk
