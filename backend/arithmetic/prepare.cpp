#include "backend/arithmetic/prepare.h"

#include "analysis/demanded_bits.h"
#include "ir/builder.h"

#include <bit>

namespace brisk {

namespace {

unsigned wholeBytes(unsigned bits) { return std::max(8U, (bits + 7) / 8 * 8); }

void recomputeAt(Instruction& operation, unsigned bits) {
  Builder builder(operation);
  const Op op = operation.op();
  const bool isSigned = op == Op::SDiv || op == Op::SRem || op == Op::AShr;
  Value* a = builder.resize(operation.operand(0), bits, isSigned);
  Value* b = operation.operand(1);
  if (classOf(op) != OpClass::Shift)
    b = b == operation.operand(0) ? a : builder.resize(b, bits, isSigned);
  operation.replaceWith(builder.resize(builder.binary(op, a, b), operation.type().bits()));
}

/// Looks through the casts that leave the low `bits` alone.
Value* sourceOfLowBits(Value* value, unsigned bits) {
  for (const Op cast : {Op::Trunc, Op::ZExt, Op::SExt})
    if (const Instruction* found = match(value, cast);
        found != nullptr && found->operand(0)->type().bits() >= bits)
      return sourceOfLowBits(found->operand(0), bits);
  return value;
}

bool haveSameLowBits(Value* a, Value* b, unsigned bits) {
  a = sourceOfLowBits(a, bits);
  b = sourceOfLowBits(b, bits);
  if (a->is<Number>() && b->is<Number>())
    return wrapUnsigned(a->as<Number>()->value() - b->as<Number>()->value(), bits) == 0;
  for (const Op extension : {Op::ZExt, Op::SExt})
    if (match(a, extension) != nullptr && match(b, extension) != nullptr)
      return match(a, extension)->operand(0) == match(b, extension)->operand(0);
  return a == b;
}

/// A division gives its remainder for nothing, and the multiplication goes.
Changed rewriteMultipliedQuotient(Instruction& product) {
  const unsigned bits = product.type().bits();
  for (const unsigned side : {0, 1}) {
    auto* division = sourceOfLowBits(product.operand(side), bits)->as<Instruction>();
    if (division == nullptr || (division->op() != Op::UDiv && division->op() != Op::SDiv) ||
        !haveSameLowBits(division->operand(1), product.operand(1 - side), bits))
      continue;
    Builder builder(product);
    Value* remainder = builder.binary(division->op() == Op::UDiv ? Op::URem : Op::SRem,
                                      division->operand(0), division->operand(1));
    Value* dividend = builder.resize(division->operand(0), bits);
    product.replaceWith(builder.binary(Op::Sub, dividend, builder.resize(remainder, bits)));
    return Changed::Yes;
  }
  return Changed::No;
}

/// The mask comes from a table, where the shift would need a loop.
Changed rewriteBitTest(Instruction& shift, const DemandedBits& demanded) {
  if (demanded.of(&shift) != 1 || shift.operand(0)->is<Number>())
    return Changed::No;
  Builder builder(shift);
  const unsigned bits = shift.type().bits();
  Value* mask = builder.binary(Op::Shl, builder.integer(bits, 1), shift.operand(1));
  Value* isSet = builder.binaryWith(Op::Ne, builder.binary(Op::And, shift.operand(0), mask), 0);
  shift.replaceWith(builder.resize(isSet, bits));
  return Changed::Yes;
}

} // namespace

bool needsLowering(const Instruction& instruction) {
  const Op op = instruction.op();
  return op == Op::Mul || isDivision(op) ||
         (classOf(op) == OpClass::Shift && !instruction.operand(1)->is<Number>());
}

bool isLongShift(const Instruction& instruction) {
  if (classOf(instruction.op()) != OpClass::Shift || !instruction.operand(1)->is<Number>())
    return false;
  const unsigned bits = instruction.type().bits();
  const std::uint64_t count = instruction.operand(1)->as<Number>()->toUnsigned();
  return bits % 8 == 0 && count + 8 < bits && count % 8 >= 3 && count % 8 <= 5;
}

Changed fitToBytes(Function& function) {
  const DemandedBits demanded(function);
  auto changed = Changed::No;
  for (Instruction* operation : function.instructions()) {
    if (!needsLowering(*operation))
      continue;
    // The low bits of these depend on no higher ones.
    const bool mayNarrow = operation->op() == Op::Mul || operation->op() == Op::Shl;
    const unsigned bits = operation->type().bits();
    const unsigned used = std::min<unsigned>(bits, std::bit_width(demanded.of(operation)));
    if (const unsigned fitting = wholeBytes(mayNarrow ? used : bits); fitting != bits) {
      recomputeAt(*operation, fitting);
      changed = Changed::Yes;
    }
  }
  return changed;
}

Changed rewriteIdioms(Function& function) {
  auto changed = Changed::No;
  const DemandedBits demanded(function);
  for (Instruction* operation : function.instructions())
    if (operation->op() == Op::LShr && needsLowering(*operation))
      changed |= rewriteBitTest(*operation, demanded);
  for (Instruction* operation : function.instructions())
    if (operation->op() == Op::Mul)
      changed |= rewriteMultipliedQuotient(*operation);
  return changed;
}

} // namespace brisk
