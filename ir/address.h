/// The one place that knows what a getelementptr adds to its pointer. The first index steps over
/// whole source elements; each later one selects within an array or, if constant, a struct.
#pragma once

#include "ir/instruction.h"

namespace brisk {

struct ScaledIndex {
  Value* index; ///< An i16.
  std::int64_t scale;
};

using Terms = SmallVector<ScaledIndex, 2>;

/// In bytes, modulo 2^16.
struct AddressOffset {
  std::int64_t constant = 0;
  Terms terms;
  Type selected; ///< What the result points to. Null when the indices do not fit the type.
};

AddressOffset offsetOf(Type elementType, std::span<Value* const> indices);
AddressOffset offsetOf(const Instruction& gep);

/// A pointer as a base plus an offset, looking through getelementptrs and `Address` constants.
struct SplitAddress {
  Value* base;
  std::int64_t constant = 0;
  Terms terms;
};

SplitAddress splitAddress(Value* pointer);

inline bool isAccess(const Instruction& instruction) {
  return instruction.op() == Op::Load || instruction.op() == Op::Store;
}
/// Whether the use is as the address of a load or store.
inline bool isAccessThrough(Use use) {
  const auto* user = use.user->as<Instruction>();
  return use.index == 0 && user != nullptr && isAccess(*user);
}
/// Whether the pointer is only loaded from and stored to, directly or by way of the getelementptrs
/// that `mayStep` accepts.
bool isOnlyAccessed(const Value& pointer, bool (*mayStep)(const Instruction& gep));

} // namespace brisk
