/// Rules for conversions.
#include "transform/scalar/simplify/rules.h"
#include "transform/utils/patterns.h"

namespace brisk {

namespace {

/// `POKE(0x0400 + i, c)` indexes a fixed address.
Value* simplifyIntToPtr(const Instruction& cast, Builder& builder) {
  Value* source = cast.operand(0);
  if (const Instruction* inner = match(source, Op::PtrToInt))
    return inner->operand(0);
  constexpr unsigned lowestLikelyBase = 0x100;
  const auto sum = matchConstant(source, Op::Add);
  if (!sum || sum->constant() < lowestLikelyBase || sum->constant() > 0x10000 - lowestLikelyBase)
    return nullptr;
  return builder.offset(builder.context().number(cast.type(), sum->constant()), sum->value);
}

} // namespace

Value* simplifyCast(Instruction& cast, Builder& builder) {
  auto* source = cast.operand(0)->as<Instruction>();
  if (source == nullptr)
    return nullptr;
  const auto undoes = [&](Op op) { return source->op() == op ? source->operand(0) : nullptr; };
  switch (cast.op()) {
  case Op::Trunc:
    return matchExtension(source) != nullptr || source->op() == Op::Trunc
               ? truncated(builder, source, cast.type().bits())
               : nullptr;
  case Op::ZExt:
  case Op::SExt:
    return source->op() == Op::ZExt || source->op() == cast.op()
               ? builder.cast(source->op(), source->operand(0), cast.type())
               : nullptr;
  case Op::IntToPtr: return simplifyIntToPtr(cast, builder);
  case Op::PtrToInt: return undoes(Op::IntToPtr);
  case Op::Bitcast: return undoes(Op::Bitcast);
  default: return nullptr;
  }
}

} // namespace brisk
