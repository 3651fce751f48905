/// What cc65 would have in its registers. Between runs of assembly each byte is kept in a local of
/// its own, which `__A__`, `__AX__` and `__EAX__` also name.
#pragma once

#include "frontend/lower/assembly_runs.h"
#include "frontend/types/c_type.h"
#include "ir/builder.h"

#include <array>

namespace brisk::c {

using RegisterValues = std::array<Value*, RegisterByteCount>;

/// The byte of an integer at `index`, counted from its low end.
Value* byteOf(Builder& builder, Value* bits, unsigned index);

class RegisterLocals {
public:
  explicit RegisterLocals(Builder& builder) : builder_(builder) {}

  /// As cc65 holds a value: a byte is extended into X.
  void set(Value* value, CType type);
  /// A byte that nothing has touched so far reads as zero.
  Value* get(Type type);
  void setByte(unsigned index, Value* byte);
  /// What sets it may stand later in the source, and jump back.
  Value* getByte(unsigned index);
  [[nodiscard]] bool areUsed() const { return locals_[InA] != nullptr; }

private:
  Value* localOf(unsigned index);

  Builder& builder_;
  RegisterValues locals_{};
};

} // namespace brisk::c
