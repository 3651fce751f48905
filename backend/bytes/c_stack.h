/// Calls of the routines with which cc65's library moves its software stack.
#pragma once

#include "backend/bytes/words.h"

namespace brisk::codegen {

class CStack {
public:
  CStack(ByteBuilder& builder, Program& program) : builder_(builder), program_(program) {}

  void push(const Bytes& value);
  /// The same with no calls, moving the stack pointer once.
  void pushInLine(const Bytes& value);
  [[nodiscard]] bool isBetterPushedInLine(unsigned size) const;
  /// Stores the values in the top bytes of the stack, or restores them from there.
  void moveTop(ByteOp op, std::span<const NodeId> values);
  void reserve(unsigned size);
  /// `held` goes into A and X first.
  void release(unsigned size, const Bytes& held = {});
  /// Releases as many bytes as `count` holds at run time.
  void releaseCounted(NodeId count);
  /// The stack pointer as it is now.
  Bytes pointer();
  /// The address that lies so deep in the stack, by one of the routines.
  Bytes addressAt(unsigned offset);
  /// Loads the byte that lies so deep in the stack or, given a value, stores there.
  NodeId access(unsigned offset, std::optional<NodeId> stored = {});
  /// Calls one of cc65's routines, or whatever else takes the place of a `jsr`.
  NodeId call(const std::string& routine, Bytes arguments, cpu::Parts keeps);
  NodeId call(SymbolId routine, Bytes arguments, cpu::Parts keeps);

private:
  void move(unsigned size, const std::string& few, const std::string& many, cpu::Parts keeps,
            Bytes held);

  ByteBuilder& builder_;
  Program& program_;
};

} // namespace brisk::codegen
