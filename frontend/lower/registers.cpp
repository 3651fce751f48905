#include "frontend/lower/registers.h"

#include <algorithm>

namespace brisk::c {

Value* byteOf(Builder& builder, Value* bits, unsigned index) {
  return builder.resize(index == 0 ? bits : builder.binaryWith(Op::LShr, bits, index * 8), 8);
}

Value* RegisterLocals::localOf(unsigned index) {
  if (locals_[index] == nullptr)
    locals_[index] = builder_.local(builder_.integerType(8));
  return locals_[index];
}

void RegisterLocals::setByte(unsigned index, Value* byte) { builder_.store(localOf(index), byte); }

void RegisterLocals::set(Value* value, CType type) {
  if (!value->type().isInteger())
    value = builder_.cast(type.isFloat() ? Op::Bitcast : Op::PtrToInt, value,
                          builder_.integerType(value->type().bits()));
  const unsigned size = std::clamp<unsigned>(value->type().size(), 2, 4);
  value = builder_.resize(value, size * 8, type.isSigned());
  for (unsigned index = 0; index < size; ++index)
    setByte(index, byteOf(builder_, value, index));
}

Value* RegisterLocals::getByte(unsigned index) {
  return builder_.load(builder_.integerType(8), localOf(index));
}

Value* RegisterLocals::get(Type type) {
  Value* bits = builder_.integer(type.bits(), 0);
  for (unsigned index = 0; index < std::min<unsigned>(type.size(), InY); ++index)
    if (locals_[index] != nullptr)
      bits = builder_.binary(
          Op::Or, bits,
          builder_.binaryWith(Op::Shl, builder_.resize(getByte(index), type.bits()), index * 8));
  return type.isInteger() ? bits
                          : builder_.cast(type.isFloat() ? Op::Bitcast : Op::IntToPtr, bits, type);
}

} // namespace brisk::c
