#include "frontend/lower/places.h"

#include "frontend/lower/expressions.h"
#include "frontend/lower/initialization.h"

namespace brisk::c {

namespace {

Place memberPlace(FunctionState& f, const MemberAccess& access, CType type) {
  const Place record = placeOf(f, *access.record);
  const Member& member = *access.member;
  if (member.bitField || record.type.record().isUnion)
    return {f.builder.offset(record.address, f.builder.word(member.offset)), type, member.bitField};
  const Type structure = f.types(record.type);
  return {f.builder.gep(structure, record.address,
                        {f.builder.word(0), f.builder.word(f.types.indexOf(member))}),
          type};
}

/// The value of a field that lies in `bits`, as its declared type.
Value* extendField(Builder& builder, Value* bits, BitField field, CType type) {
  const unsigned above = bits->type().bits() - field.shift - field.width;
  const auto shifted = [&](Op op, unsigned count) {
    return count == 0 ? bits : builder.binaryWith(op, bits, count);
  };
  if (type.isSigned()) {
    bits = shifted(Op::Shl, above);
    bits = shifted(Op::AShr, above + field.shift);
  } else {
    bits = shifted(Op::LShr, field.shift);
    if (above != 0)
      bits = builder.binaryWith(Op::And, bits, (mpz_class(1) << field.width) - 1);
  }
  return builder.resize(bits, type.bits(), type.isSigned());
}

/// The bytes that hold a field, with `scalar` in its place.
Value* mergeField(Builder& builder, const Place& place, BitField field, Value* scalar) {
  const unsigned width = field.byteCount() * 8;
  Value* bits = builder.resize(scalar, width);
  if (field.width == width)
    return bits;
  if (field.shift != 0)
    bits = builder.binaryWith(Op::Shl, bits, field.shift);
  const mpz_class mask = ((mpz_class(1) << field.width) - 1) << field.shift;
  bits = builder.binaryWith(Op::And, bits, mask);
  Instruction* old = builder.load(bits->type(), place.address);
  old->set(Flag::Volatile, place.type.holdsVolatile());
  return builder.binary(Op::Or, builder.binaryWith(Op::And, old, ~mask), bits);
}

} // namespace

Place placeOf(FunctionState& f, const Expr& expression) {
  const Located located(f.builder, expression.where);
  if (const auto* reference = expression.as<Reference>())
    return {f.locals.storageOf(*reference->symbol), expression.type};
  if (const auto* dereference = expression.as<Dereference>())
    return {valueOf(f, *dereference->pointer), expression.type};
  if (const auto* access = expression.as<MemberAccess>())
    return memberPlace(f, *access, expression.type);
  if (const auto* literal = expression.as<CompoundLiteral>()) {
    initializeLocal(f, *literal->object);
    return {f.locals.storageOf(*literal->object), expression.type};
  }
  return {expression.as<Registers>() != nullptr ? nullptr : valueOf(f, expression),
          expression.type};
}

Value* load(FunctionState& f, const Place& from) {
  if (from.address == nullptr)
    return f.registers.get(f.types(from.type));
  const auto& field = from.bitField;
  Instruction* bits = f.builder.load(
      field ? f.builder.integerType(field->byteCount() * 8) : f.types(from.type), from.address);
  bits->set(Flag::Volatile, from.type.holdsVolatile());
  return field ? extendField(f.builder, bits, *field, from.type) : bits;
}

Value* store(FunctionState& f, const Place& to, Value* scalar, bool isIncrement) {
  if (to.address == nullptr) {
    f.registers.set(scalar, to.type);
    return scalar;
  }
  Instruction* written = f.builder.store(
      to.address, to.bitField ? mergeField(f.builder, to, *to.bitField, scalar) : scalar);
  written->set(Flag::Volatile, to.type.holdsVolatile());
  written->set(Flag::Increment, isIncrement && !to.bitField);
  return to.bitField ? extendField(f.builder, scalar, {to.bitField->width}, to.type) : scalar;
}

void copyRecord(FunctionState& f, const Place& to, const Expr& record) {
  Value* from = valueOf(f, record);
  if (to.type.size() != 0)
    f.builder.memCopy(to.address, from, f.builder.word(to.type.size()))
        ->set(Flag::Volatile, to.type.holdsVolatile() || readsVolatile(record));
}

} // namespace brisk::c
