/// The settled calls between functions, with those that pass through foreign code.
#pragma once

#include "analysis/attributes/framework/solver.h"

namespace brisk::facts {

/// Where one call may lead.
struct CallTargets {
  /// Defined functions that it enters, itself or through the library.
  std::vector<Function*> entered;
  bool isForeign = false;   ///< It may run unknown code.
  bool mayCallBack = false; ///< That code may call any shared function.
  bool mayExit = false;     ///< It may run the handlers given to atexit.
};

class CallGraph {
public:
  explicit CallGraph(const Solver& solver);

  [[nodiscard]] CallTargets targetsOf(const Instruction& call) const;
  /// The functions that get the call's arguments and give its result, when the module defines
  /// them all and the call fits each; otherwise none.
  [[nodiscard]] std::vector<Function*> transparentCallees(const Instruction& call) const;
  /// Every defined function that the call may enter, by way of foreign code too.
  [[nodiscard]] std::vector<Function*> enteredBy(const Instruction& call) const;
  /// The module's calls that may enter the function without passing unknown code.
  [[nodiscard]] const std::vector<Instruction*>& callers(const Function& function) const {
    return callers_[&function];
  }
  [[nodiscard]] bool isRecursive(const Function& function) const {
    return isRecursive_[&function] != 0;
  }
  /// The defined functions, callees first.
  [[nodiscard]] const std::vector<Function*>& bottomUp() const { return bottomUp_; }
  [[nodiscard]] const std::vector<Function*>& exitHandlers() const { return exitHandlers_; }
  /// Whether the module calls setjmp.
  [[nodiscard]] bool hasJumpTargets() const { return hasJumpTargets_; }

private:
  void addEntered(const Value* target, CallTargets& targets) const;
  void findLibraryUses(const std::vector<Function*>& functions);
  void findCycles(const std::vector<Function*>& functions);

  const Solver* solver_;
  std::vector<Function*> shared_, exitHandlers_, bottomUp_;
  bool hasJumpTargets_ = false;
  SideTable<Global, std::vector<Instruction*>> callers_;
  SideTable<Global, char> isRecursive_{1};
};

} // namespace brisk::facts
