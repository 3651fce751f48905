#include "ir/fold.h"

#include "ir/address.h"
#include "ir/global.h"

#include <bit>
#include <cmath>

namespace brisk {

namespace {

float toFloat(const mpz_class& bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits.get_ui()));
}

/// Hosts differ in the NaNs that they make, so every NaN becomes the same one.
mpz_class fromFloat(float value) {
  constexpr std::uint32_t quietNan = 0x7fc00000;
  return std::isnan(value) ? quietNan : std::bit_cast<std::uint32_t>(value);
}

std::optional<mpz_class> evaluateFloat(Op op, float a, float b) {
  switch (op) {
  case Op::FAdd: return fromFloat(a + b);
  case Op::FSub: return fromFloat(a - b);
  case Op::FMul: return fromFloat(a * b);
  case Op::FDiv: return fromFloat(a / b);
  case Op::FEq: return a == b ? 1 : 0;
  case Op::FNe: return a != b ? 1 : 0;
  case Op::FLt: return a < b ? 1 : 0;
  case Op::FLe: return a <= b ? 1 : 0;
  default: return std::nullopt;
  }
}

bool holds(Op comparison, int order) {
  switch (toUnsigned(comparison)) {
  case Op::Eq: return order == 0;
  case Op::Ne: return order != 0;
  case Op::ULt: return order < 0;
  case Op::ULe: return order <= 0;
  case Op::UGt: return order > 0;
  default: return order >= 0;
  }
}

Value* foldAddress(Context& context, std::span<Value* const> operands, Type elementType) {
  const AddressOffset offset = offsetOf(elementType, operands.subspan(1));
  if (!offset.selected || !offset.terms.empty())
    return nullptr;
  if (const auto base = asGlobalOffset(operands[0]))
    return base->global->at(base->offset + static_cast<std::int16_t>(offset.constant));
  if (const auto* fixed = operands[0]->as<Number>())
    return context.number(fixed->type(), fixed->value() + offset.constant);
  return nullptr;
}

/// Two addresses in one global compare and subtract as their offsets do.
Value* foldWithinGlobal(Context& context, Op op, Type type, Value* left, Value* right) {
  const auto a = asGlobalOffset(left);
  const auto b = asGlobalOffset(right);
  if (!a || !b || a->global != b->global)
    return nullptr;
  const auto distance = static_cast<std::int16_t>(a->offset - b->offset);
  if (op == Op::PtrDiff)
    return context.number(type, distance);
  const bool isDecided = op == Op::Eq || op == Op::Ne || (a->offset >= 0 && b->offset >= 0);
  return isComparison(op) && !isSignedComparison(op) && isDecided
             ? context.boolean(holds(op, distance))
             : nullptr;
}

} // namespace

std::optional<mpz_class> evaluateBinary(Op op, unsigned bits, const mpz_class& a,
                                        const mpz_class& b) {
  const auto wrap = [&](const mpz_class& exact) { return wrapUnsigned(exact, bits); };
  if (isComparison(op)) {
    const int order =
        isSignedComparison(op) ? cmp(wrapSigned(a, bits), wrapSigned(b, bits)) : cmp(a, b);
    return holds(op, order) ? 1 : 0;
  }
  if (isDivision(op) && b == 0)
    return std::nullopt;
  switch (op) {
  case Op::Add: return wrap(a + b);
  case Op::Sub:
  case Op::PtrDiff: return wrap(a - b);
  case Op::Mul: return wrap(a * b);
  case Op::UDiv: return a / b;
  case Op::URem: return a % b;
  case Op::SDiv: return wrap(wrapSigned(a, bits) / wrapSigned(b, bits));
  case Op::SRem: return wrap(wrapSigned(a, bits) % wrapSigned(b, bits));
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::Shl: return wrap(a << b.get_ui());
  case Op::LShr: return a >> b.get_ui();
  case Op::AShr: return wrap(wrapSigned(a, bits) >> b.get_ui());
  default: return evaluateFloat(op, toFloat(a), toFloat(b));
  }
}

std::optional<mpz_class> evaluateCast(Op op, unsigned fromBits, unsigned toBits,
                                      const mpz_class& value) {
  switch (op) {
  case Op::SExt: return wrapUnsigned(wrapSigned(value, fromBits), toBits);
  case Op::UnsignedToFloat: return fromFloat(static_cast<float>(value.get_ui()));
  case Op::SignedToFloat:
    return fromFloat(static_cast<float>(wrapSigned(value, fromBits).get_si()));
  case Op::FloatToUnsigned:
  case Op::FloatToSigned: {
    if (!std::isfinite(toFloat(value)))
      return std::nullopt;
    const mpz_class whole(toFloat(value));
    const mpz_class wrapped = wrapUnsigned(whole, toBits);
    const bool fits = whole == (op == Op::FloatToSigned ? wrapSigned(whole, toBits) : wrapped);
    return fits ? std::optional(wrapped) : std::nullopt;
  }
  default: return wrapUnsigned(value, toBits);
  }
}

Value* foldConstants(Context& context, Op op, Type type, std::span<Value* const> operands,
                     Type elementType) {
  if (!isPure(op))
    return nullptr;
  if (op == Op::Gep)
    return foldAddress(context, operands, elementType);
  const auto* first = operands[0]->as<Number>();
  if (first == nullptr)
    return operands.size() == 2 ? foldWithinGlobal(context, op, type, operands[0], operands[1])
                                : nullptr;
  if (op == Op::Select)
    return operands[first->isZero() ? 2 : 1];

  std::optional<mpz_class> result;
  if (classOf(op) == OpClass::Cast)
    result = evaluateCast(op, first->type().bits(), type.bits(), first->value());
  else if (const auto* second = operands[1]->as<Number>())
    result = evaluateBinary(op, first->type().bits(), first->value(), second->value());
  return result ? context.number(type, *result) : nullptr;
}

} // namespace brisk
