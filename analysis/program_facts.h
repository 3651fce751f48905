/// What is true of the program as a whole: the settled results of the attribute fixpoint, and
/// the only source of cross-function facts for the passes and the back end.
#pragma once

#include "ir/module.h"

#include <memory>

namespace brisk {

/// Who may be running a function.
struct Contexts {
  bool main = false;
  bool interrupt = false;
};

class ProgramFacts {
public:
  explicit ProgramFacts(const Module& module);
  ~ProgramFacts();

  /// Every function, defined or foreign, that the call may name; nothing when its target may be
  /// any address.
  [[nodiscard]] std::optional<std::vector<Function*>> callees(const Instruction& call) const;
  /// The defined functions that may start while `call` is their caller's nearest frame in this
  /// module: its defined callees, and those that a foreign callee may call back.
  [[nodiscard]] std::vector<Function*> entered(const Instruction& call) const;
  /// Whether foreign code may call the function, and so needs cc65's convention.
  [[nodiscard]] bool hasForeignCallers(const Function& function) const;
  /// Whether the function may be entered again before it returns, interrupts aside.
  [[nodiscard]] bool isRecursive(const Function& function) const;
  [[nodiscard]] Contexts contexts(const Function& function) const;

  /// Whether a variable or an alloca is shared, rather than private.
  [[nodiscard]] bool isShared(const Value* object) const;
  /// Whether two pointers may address the same object.
  [[nodiscard]] bool mayShareObject(const Value* a, const Value* b) const;
  /// Whether the call may read or write an object that `pointer` can address.
  [[nodiscard]] bool mayRead(const Instruction& call, const Value* pointer) const;
  [[nodiscard]] bool mayWrite(const Instruction& call, const Value* pointer) const;

private:
  struct Solution;
  std::unique_ptr<Solution> solution_;
};

} // namespace brisk
