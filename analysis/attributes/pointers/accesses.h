/// One description for every way of touching memory: loads, stores, block operations and calls of
/// the library.
#pragma once

#include "analysis/attributes/pointers/offsets.h"
#include "ir/function.h"

namespace brisk::facts {

/// What an access takes its bytes to be.
enum class Content : std::uint8_t {
  Integer, ///< Floats and raw bytes too.
  Pointer,
  Zeros,
  Text, ///< Never part of a pointer.
  Copy, ///< Whatever they are, unchanged.
};

struct Access {
  Instruction* instruction;
  Value* pointer;
  bool reads, writes;
  Content content;
  int size = anySize;
  /// If not 0, the access repeats at any multiple of this from the pointer.
  int stride = 0;
  /// Of a write: the pointer that it stores, or the place that it copies from.
  Value* source = nullptr;
};

using Accesses = SmallVector<Access, 2>;

/// Empty for calls other than of the library.
Accesses accessesOf(const Instruction& instruction);

/// The value of a constant size, or `anySize`.
int sizeFrom(const Value* size);

} // namespace brisk::facts
