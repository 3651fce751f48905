/// Makes and takes down the frame that a function of the stacked region has on the C stack.
#pragma once

#include "backend/bytes/c_stack.h"

namespace brisk::codegen {

/// What spilling must know of the frame.
struct FrameContents {
  NodeId prologueEnd = noNode;
  std::set<NodeId> epilogues;         ///< The first call of each.
  unsigned firstSpill = 0;            ///< Its offset.
  std::map<NodeId, unsigned> offsets; ///< Of the values that are in the frame from the start.
  std::set<NodeId> unread;            ///< Those that only stand for their bytes there.
  Bytes pushable;                     ///< What `StackLayout::pushedArguments` counts in.

  /// Of the locals whose address is not taken, by offset: what reads each byte, and what writes it.
  /// A byte that has an entry in `loads` holds nothing else.
  std::map<unsigned, std::vector<NodeId>> loads, stores;
};

class StackFrame {
public:
  StackFrame(ByteBuilder& builder, Program& program, const Function& function);

  /// The offset of the locals whose address is taken.
  [[nodiscard]] unsigned firstLocal() const { return contents.firstSpill + layout_.spills; }
  /// Comes first in the function. Under cc65's convention, `arguments` are those in A and X.
  /// Those that are `wanted` go into the frame, whatever the layout says.
  void enter(const Bytes& arguments, unsigned localsSize, const std::set<unsigned>& wanted);
  /// The offset of what the caller pushed, or of the count of it in a variadic function.
  [[nodiscard]] unsigned size() const { return size_; }
  /// Stands for a byte of what the caller pushed.
  NodeId callersByte(unsigned offset);
  /// Comes before the result is put in its places.
  void restoreReturnAddress();
  /// Whether a result in that scratch byte would be overwritten, and must go to the frame instead.
  [[nodiscard]] bool savesScratch(unsigned offset) const { return offset < layout_.saved; }
  /// Also releases what the caller pushed, and leaves A and X holding `result`.
  void leave(const Bytes& result);

  FrameContents contents;

private:
  /// When the return address moves to the frame. After a tail call it is also the caller's, and a
  /// long jump back there must find it in place. So it stays while half the stack is free.
  enum class Lift : std::uint8_t { Never, WhenDeep, Always };

  void liftReturnAddress();
  void moveScratch(bool isSaving, const Bytes& held);
  void callWithCount(const std::string& label, const Bytes& held, unsigned count);
  void movePages(std::string_view mnemonic, unsigned size);
  void runAssembly(std::string text, Bytes arguments, cpu::Parts keeps);

  ByteBuilder& builder_;
  Program& program_;
  const Function& function_;
  const FunctionPlan& plan_;
  const StackLayout& layout_;
  CStack stack_;
  Lift lift_;
  unsigned size_ = 0;
};

} // namespace brisk::codegen
