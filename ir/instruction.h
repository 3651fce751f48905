/// Instructions. One class serves every opcode; ir/opcode.h gives the operands of each.
#pragma once

#include "ir/opcode.h"
#include "ir/source.h"
#include "ir/value.h"

namespace brisk {

class Block;
class Function;

enum class Flag : std::uint8_t {
  /// On an access: the source says so. It is never private.
  Volatile,
  /// On an access: proved to touch only private memory, so it may be cached, split, moved or
  /// dropped. Without this flag an access happens whole, once and in order.
  Private,
  /// On a store: it comes from `++` or `--`, so `inc` or `dec` may serve it even on hardware.
  Increment,
  /// On a getelementptr: the result lies inside the element at the base (or just past it), as a
  /// subscript of a struct's member array does.
  Inside,
  /// On a branch: it closes a delay loop, which stays although it computes nothing.
  Delay,
  /// On an alloca: it lies at the top of the C stack, where inline assembly looks for it.
  OnStack,
  /// On a call: like one of `setjmp`, it may return again from within another call, with the
  /// frame as it then stands. That may be in a later run of the function.
  ReturnsTwice,
};

class Instruction final : public User {
public:
  static bool accepts(ValueKind kind) { return kind == ValueKind::Instruction; }
  Instruction(Op op, Type type) : User(ValueKind::Instruction, type), op_(op) {}

  [[nodiscard]] Op op() const { return op_; }
  /// For another operation with the same kind of operands.
  void setOp(Op op);
  [[nodiscard]] bool isTerminator() const { return classOf(op_) == OpClass::Terminator; }
  /// Whether it must run even when its result is unused. Every call is taken to.
  [[nodiscard]] bool hasSideEffects() const;

  [[nodiscard]] bool has(Flag flag) const { return (flags_ & maskOf(flag)) != 0; }
  void set(Flag flag, bool on = true) {
    setFlags(on ? flags_ | maskOf(flag) : flags_ & ~maskOf(flag));
  }
  void copyFlagsFrom(const Instruction& other) { setFlags(other.flags_); }
  /// Of an alloca, a getelementptr or a call.
  [[nodiscard]] Type elementType() const { return elementType_; }
  void setElementType(Type type);

  /// Null once erased. An erased instruction stays readable until `Function::compact`.
  [[nodiscard]] Block* block() const { return block_; }
  [[nodiscard]] bool isErased() const { return block_ == nullptr; }
  [[nodiscard]] Function& function() const;
  [[nodiscard]] Instruction* next() const { return next_; }
  [[nodiscard]] Instruction* previous() const { return previous_; }
  /// Places or moves it before `position`, or at the end of `block` when that is null.
  void moveTo(Block& block, Instruction* position = nullptr);
  void moveBefore(Instruction& position) { moveTo(*position.block(), &position); }
  void erase();
  /// Gives its uses, and its name if that has none, to `replacement`, and erases it.
  void replaceWith(Value* replacement);

  /// A terminator's targets, or a phi's incoming blocks. Changing a target updates the lists of
  /// predecessors, but no phi.
  [[nodiscard]] std::span<Block* const> blocks() const { return blocks_; }
  void addBlock(Block* block);
  void setBlock(unsigned index, Block* block);
  void replaceBlock(const Block* from, Block* to);
  /// Adds or removes a phi's input or a switch's case: an operand with the block beside it.
  void addPair(Value* value, Block* block);
  void removePair(unsigned index);
  /// A phi's input from `predecessor`, or null.
  [[nodiscard]] Value* incoming(const Block* predecessor) const;
  void setIncoming(Block* predecessor, Value* value);

  /// The address of a load or store.
  [[nodiscard]] Value* pointer() const { return operand(0); }
  [[nodiscard]] Value* storedValue() const { return operand(1); }
  [[nodiscard]] Type accessType() const { return op_ == Op::Store ? operand(1)->type() : type(); }
  [[nodiscard]] Value* callee() const { return operand(0); }
  [[nodiscard]] std::span<Value* const> arguments() const { return operands().subspan(1); }
  /// The function that a call names, when the call's operands and result fit its type.
  [[nodiscard]] Function* directCallee() const;

private:
  friend class Block;
  static unsigned maskOf(Flag flag) { return 1U << static_cast<unsigned>(flag); }
  [[nodiscard]] bool makesEdges() const { return block_ != nullptr && isTerminator(); }
  void setFlags(unsigned flags);
  void detach();

  Op op_;
  std::uint16_t flags_ = 0;
  Instruction* next_ = nullptr;
  Instruction* previous_ = nullptr;
  Block* block_ = nullptr;
  Type elementType_;
  SmallVector<Block*, 2> blocks_;

public:
  SourceLocation location; ///< Last, so that what every walk reads lies together.
};

/// The value as an instruction with that opcode, or null.
inline Instruction* match(Value* value, Op op) {
  auto* instruction = value->as<Instruction>();
  return instruction != nullptr && instruction->op() == op ? instruction : nullptr;
}
inline const Instruction* match(const Value* value, Op op) {
  return match(const_cast<Value*>(value), op);
}

} // namespace brisk
