/// Executes flattened functions. Their frames are on the heap, so only a callback from the library
/// deepens the host's stack.
#pragma once

#include "ir/interpreter/code.h"
#include "ir/interpreter/interpreter.h"

namespace brisk::interpreter {

class Machine;

/// What a library routine is called with.
struct Call {
  Machine& machine;
  Memory& memory;
  std::span<const Bits> arguments;
  Pointer extras; ///< Where `va_start` would point, if the call is variadic.

  /// A missing argument reads as zero.
  [[nodiscard]] Bits operator[](std::size_t index) const {
    return index < arguments.size() ? arguments[index] : 0;
  }
  [[nodiscard]] std::string string(std::size_t index) const {
    return memory.string((*this)[index]);
  }
};

using Routine = Bits (*)(const Call&);

/// Thrown to end the program.
struct Exit {
  std::uint8_t status;
};

class Machine {
public:
  Machine(const Module& module, const Environment& environment);

  /// Runs the function at that address to its end.
  Bits call(Pointer function, const std::vector<Bits>& arguments);
  /// For `setjmp` and `longjmp`: makes the current library call return again from the saved one.
  void savePosition(Pointer key);
  void restorePosition(Pointer key);

  /// Sets `errno` to `ERANGE`.
  void noteRangeError();
  /// The instruction that was running when a `Stop` was thrown, if any.
  [[nodiscard]] const Instruction* position() const;

  const Environment& environment;
  Memory memory;
  std::uint64_t steps = 0;
  std::vector<Pointer> exitHandlers;

private:
  struct Frame {
    const Code* code;
    const Step* next;
    std::size_t firstSlot;
    Pointer callerStack, extras, locals;
  };
  struct Position {
    std::size_t depth, callbackDepth;
    Frame frame;
  };

  /// Runs the top frame up to a call or a return.
  const Step& advance();
  void perform(const Step& call);
  /// Enters a function with `arguments_`. A library routine returns at once, with its result.
  std::optional<Bits> enter(Pointer address, Pointer callerStack, Pointer extras);
  void pushFrame(const Function& function, Pointer callerStack, Pointer extras);
  void deliver(Bits result);
  void watch(const Step& step, Bits result);

  const Module& module_;
  std::vector<Frame> frames_;
  std::vector<Bits> slots_, arguments_;
  SideTable<Global, std::shared_ptr<const Code>> code_;
  SideTable<Global, Routine> routines_;
  std::map<Pointer, Position> positions_;
  std::size_t callbackDepth_ = 0;
};

} // namespace brisk::interpreter
