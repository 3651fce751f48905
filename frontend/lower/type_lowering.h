/// C's nominal types as the IR's structural ones.
#pragma once

#include "frontend/types/c_type.h"
#include "ir/context.h"

#include <unordered_map>

namespace brisk::c {

/// Whether a struct travels in an integer, rather than through a pointer to a copy.
bool travelsAsInteger(CType record);
/// Whether an argument is a struct that `va_start` or `va_arg` must find on the stack. Each of its
/// bytes is then an argument, the highest first.
bool travelsAsBytes(const Signature& signature, std::size_t position, CType argument);
/// Whether the caller passes a hidden first pointer to receive the result.
bool returnsThroughPointer(const Signature& signature);

class TypeLowering {
public:
  explicit TypeLowering(Context& context) : types_(context.types) {}

  /// A union is an array of bytes, and so is each run of bit-fields in a struct.
  Type operator()(CType type);
  Type operator()(const Signature& signature);
  /// Where a member that is no bit-field stands in its struct's IR type.
  unsigned indexOf(const Member& member) const { return indices_.at(&member); }
  Type bytes(std::uint64_t count) { return types_.array(types_.integer(8), count); }

private:
  Type outline(CType type);
  Type outline(const Signature& signature);
  Type outlineRecord(const Record& record);
  Type passed(CType type);
  Type bodyOf(const Record& record);
  void defineOutlined();

  TypeGraph& types_;
  std::unordered_map<const Record*, Type> records_;
  std::unordered_map<const Member*, unsigned> indices_;
  std::vector<const Record*> outlined_; ///< Still opaque. A list, since chains of them can be long.
};

} // namespace brisk::c
