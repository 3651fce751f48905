/// What loads from read-only variables give.
#pragma once

#include "analysis/range.h"
#include "ir/module.h"

namespace brisk {

/// The value as a variable whose content is known and never changes, or null. One in a named
/// segment may be banked out, so it is read where and when the program says.
const Variable* asConstantData(const Value* value);

/// The constant of that type at `offset`. Null outside the variable, and for part of an address.
Value* readConstant(const Variable& variable, std::int64_t offset, Type type);

/// The length of the string at that address, if it is constant.
std::optional<long> lengthOfText(const Value* text);

/// What `load` gives when its address is `pointer`, if that is constant; else null.
Value* foldLoad(const Instruction& load, const Value* pointer);

/// The constant of that type whose every byte is `byte`.
Number* filledWith(Context& context, Type type, const Number& byte);

/// Every integer of `size` bytes at the offsets from `first` to `last` that are `stride` apart,
/// and that lie inside the variable, as an access must.
Range rangeOfEntries(const Variable& variable, std::int64_t first, std::int64_t last,
                     std::int64_t stride, unsigned size);

} // namespace brisk
