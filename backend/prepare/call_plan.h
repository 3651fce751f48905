/// How each function is entered, and whose static memory it may share.
#pragma once

#include "analysis/program_facts.h"
#include "backend/prepare/entries.h"
#include "ir/graph.h"

namespace brisk::codegen {

struct FunctionPlan {
  Region region = Region::Main;
  bool usesStandardConvention = false; ///< cc65's, rather than one of its own.
  bool isGuarded = false;
  bool isRecursive = false;
  bool checksDepth = false; ///< Of the hardware stack, on entry.
  unsigned component = 0;   ///< Functions that may call each other have the same one.
};

class CallPlan {
public:
  CallPlan(const Module& module, const ProgramFacts& facts, const Regions& regions,
           const SideTable<Global, double>& callCounts);

  const FunctionPlan& operator[](const Function* function) const { return plans_[function]; }
  /// The defined functions, each after those that it calls, recursion aside.
  [[nodiscard]] const std::vector<Function*>& calleesFirst() const { return order_; }
  /// The functions whose frames the call may use. A guard looks after those that foreign code
  /// calls.
  [[nodiscard]] std::vector<Function*> entered(const Instruction& call) const;
  /// Whether some call may come back into the module, or end in a long jump.
  [[nodiscard]] bool callsUnseenCode() const { return callsUnseenCode_; }

private:
  void placeDepthChecks(const std::vector<Function*>& functions, const Graph& calls,
                        const SideTable<Global, double>& callCounts);

  const ProgramFacts* facts_;
  bool awaitsForeignJump_;
  bool callsUnseenCode_ = false;
  SideTable<Global, FunctionPlan> plans_;
  std::vector<Function*> order_;
};

} // namespace brisk::codegen
