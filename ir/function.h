/// A function owns its arguments, blocks and instructions. Erasing only unlinks, so pointers in
/// a pass's work lists stay valid; `compact` frees and renumbers between passes.
#pragma once

#include "ir/block.h"
#include "ir/global.h"
#include "ir/snapshot.h"

namespace brisk {

class Context;

class Argument final : public Value {
public:
  static bool accepts(ValueKind kind) { return kind == ValueKind::Argument; }
  Argument(Function& function, Type type, unsigned index)
      : Value(ValueKind::Argument, type), function_(&function), index_(index) {}

  [[nodiscard]] Function& function() const { return *function_; }
  [[nodiscard]] unsigned index() const { return index_; }

private:
  friend class Function;
  Function* function_;
  unsigned index_;
};

enum class Trait : std::uint8_t {
  NoReturn,
  /// cc65's convention extends a byte result into X, so it must know the sign.
  SignedResult,
  /// Declared `inline` in the source.
  InlineHint,
  /// Declared as `f()`, so its type says nothing about its parameters.
  Unprototyped,
  /// One of the back end's routines: it touches no memory of the program's.
  Runtime,
  /// Its inline assembly counts on being entered as cc65 would enter it, and may return by itself.
  /// So it is never inlined or copied, keeps cc65's convention, and has no prologue of ours.
  Assembly,
  /// It holds a call with `Flag::ReturnsTwice`, so it is never inlined or copied.
  ReturnsTwice,
  /// Foreign code that the user may have written, so a name that the C library also has says
  /// nothing of what it does.
  Overridden,
};

class Function : public Global {
public:
  static bool accepts(ValueKind kind) { return kind == ValueKind::Function; }
  Function(Module& module, Type functionType);

  [[nodiscard]] Context& context() const;
  [[nodiscard]] bool isDefined() const override { return !blocks_.empty(); }
  [[nodiscard]] bool has(Trait trait) const { return (traits_ & maskOf(trait)) != 0; }
  void set(Trait trait, bool on = true) {
    traits_ = on ? traits_ | maskOf(trait) : traits_ & ~maskOf(trait);
  }
  void copyTraitsFrom(const Function& other) { traits_ = other.traits_; }

  [[nodiscard]] std::vector<Argument*> arguments() const;
  [[nodiscard]] Argument* argument(unsigned index) const { return arguments_[index].get(); }
  /// These change the function's type to match. Its callers and returns are left to the pass.
  Argument* addArgument(Type type);
  void removeArgument(unsigned index);
  void setResultType(Type result);

  /// It has no predecessors.
  [[nodiscard]] Block* entry() const { return blocks_.front().get(); }
  /// Snapshots, so a pass may change the function while it walks them.
  [[nodiscard]] Snapshot<Block> blocks() const;
  [[nodiscard]] Snapshot<Instruction> instructions() const;
  /// Bounds on the ids given out.
  [[nodiscard]] unsigned blockCount() const { return blocks_.size(); }
  [[nodiscard]] unsigned valueCount() const { return valueCount_; }
  /// Grows with each edit of the body, and of the type or constancy of a global that it uses.
  /// Names and locations do not count. While it stands still, every analysis stays true.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  Block* addBlock(std::string name = {});
  /// Erases the block's instructions and its inputs to phis. Remaining uses become `undef`.
  void eraseBlock(Block& block);
  /// Turns a definition into a declaration.
  void eraseBody();
  /// An instruction in no block yet. `Builder` is the usual way to make one.
  Instruction* create(Op op, Type type, std::span<Value* const> operands);
  /// A copy, in no block yet, with the same operands and blocks.
  Instruction* duplicate(const Instruction& original);
  /// Puts the blocks in this order, ahead of any others. Their ids follow at the next `compact`.
  void orderBlocks(std::span<const unsigned> ids);
  /// Frees what was erased and renumbers the rest, which invalidates every side table.
  void compact();

  /// Inline assembly, one label or instruction to a line, that stands in for each call of this
  /// undefined function. The call's first five arguments and the bytes of its result are A, X, the
  /// two of `sreg`, and Y. The rest are addresses, which the text names `%{0}`, `%{1}` and so on.
  /// `%=` is a number that differs in each copy of the text, and `%%` is a per cent sign.
  std::string assembly;

private:
  friend class Block;
  friend class Value;
  static unsigned maskOf(Trait trait) { return 1U << static_cast<unsigned>(trait); }
  Argument* appendArgument(Type type);
  void prefetchAfter(const Block& block) const;
  /// If so, nothing is erased and `instructions_` is in order.
  [[nodiscard]] bool isCompact() const { return compactedAt_ == revision_; }

  unsigned traits_ = 0;
  unsigned valueCount_ = 0;
  std::uint64_t revision_ = 0;
  std::uint64_t compactedAt_ = 0;
  std::vector<std::unique_ptr<Argument>> arguments_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::vector<std::unique_ptr<Instruction>> instructions_;
};

} // namespace brisk
