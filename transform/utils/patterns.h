/// Recognising and building the small shapes that rewrites are made of.
#pragma once

#include "ir/builder.h"

namespace brisk {

/// `value op constant`.
struct WithConstant {
  Instruction* instruction;
  Value* value;
  Number* number;

  [[nodiscard]] const mpz_class& constant() const { return number->value(); }
};

inline std::optional<WithConstant> matchConstant(Value* value, Op op) {
  Instruction* instruction = match(value, op);
  auto* number = instruction != nullptr ? instruction->operand(1)->as<Number>() : nullptr;
  if (number == nullptr)
    return std::nullopt;
  return WithConstant{instruction, instruction->operand(0), number};
}

/// The same, when changing its one user lets it go.
inline std::optional<WithConstant> matchOnlyUse(Value* value, Op op) {
  return value->hasOneUse() ? matchConstant(value, op) : std::nullopt;
}

/// A zero or sign extension, or null.
inline Instruction* matchExtension(Value* value) {
  Instruction* extension = match(value, Op::ZExt);
  return extension != nullptr ? extension : match(value, Op::SExt);
}

inline bool isZero(const Value* value) {
  return value->is<Number>() && value->as<Number>()->isZero();
}

inline std::optional<unsigned> exactLog2(const mpz_class& value) {
  if (mpz_popcount(value.get_mpz_t()) != 1)
    return std::nullopt;
  return mpz_scan1(value.get_mpz_t(), 0);
}

inline mpz_class powerOfTwo(unsigned exponent) { return mpz_class(1) << exponent; }

/// The low `bits` of an integer, taken from before any cast that made it.
inline Value* truncated(Builder& builder, Value* value, unsigned bits) {
  if (value->is<Undefined>())
    return builder.context().undefined(builder.integerType(bits));
  if (value->type().bits() == bits)
    return value;
  if (const Instruction* extension = matchExtension(value))
    return builder.resize(extension->operand(0), bits, extension->op() == Op::SExt);
  const Instruction* earlier = match(value, Op::Trunc);
  return builder.resize(earlier != nullptr ? earlier->operand(0) : value, bits);
}

/// `condition ? ifTrue : ifFalse` without a choice, when the two are 1 and 0; else null.
inline Value* truthValue(Builder& builder, Value* condition, Value* ifTrue, Value* ifFalse) {
  const auto* yes = ifTrue->as<Number>();
  const auto* no = ifFalse->as<Number>();
  if (yes == nullptr || no == nullptr || !yes->type().isInteger() ||
      yes->value() + no->value() != 1)
    return nullptr;
  return builder.resize(yes->isOne() ? condition : builder.binaryWith(Op::Xor, condition, 1),
                        yes->type().bits());
}

} // namespace brisk
