/// How each function is entered, and whose static memory it may share.
#pragma once

#include "analysis/program_facts.h"
#include "backend/prepare/entries.h"
#include "ir/graph.h"

#include <functional>

namespace brisk::codegen {

/// How a function keeps the hardware stack from overflowing.
enum class DepthCare : std::uint8_t {
  None,
  MakesRoom,   ///< When little is left, it moves some of that stack to the C stack.
  LiftsReturn, ///< When half is in use, it keeps its return address in its frame.
  Stops,       ///< It stops the program when that stack is full.
};

/// What a function does, or one that it calls.
struct Exits {
  bool callsOut = false;     ///< It makes a call by cc65's convention.
  bool leavesModule = false; ///< It calls what may be C in another file.
};

struct FunctionPlan {
  Region region = Region::Main;
  bool usesStandardConvention = false; ///< cc65's, rather than one of its own.
  bool isGuarded = false;              ///< It is a way in that foreign code may take at any moment.
  bool isRecursive = false;
  Exits exits;
  bool setsJump = false;
  DepthCare depthCare = DepthCare::None;
  /// Its body, for which its label may stand if the two conventions turn out to agree.
  const Function* aliasOf = nullptr;
  unsigned component = 0; ///< Functions that may call each other have the same one.
};

class CallPlan {
public:
  CallPlan(const Module& module, const ProgramFacts& facts, const Entries& entries,
           const SideTable<Global, double>& callCounts, bool isWholeProgram,
           const std::function<bool(const Function&)>& wantsStandardConvention);

  const FunctionPlan& operator[](const Function* function) const { return plans_[function]; }
  /// The defined functions, each after those that it calls, recursion aside.
  [[nodiscard]] const std::vector<Function*>& calleesFirst() const { return order_; }
  /// The functions whose frames the call may use. A guard looks after those that foreign code
  /// calls.
  [[nodiscard]] std::vector<Function*> entered(const Instruction& call) const;
  /// Whether the call follows cc65's convention, or leads to one that does.
  [[nodiscard]] bool callsOut(const Instruction& call) const;
  [[nodiscard]] bool has(Region region) const;
  [[nodiscard]] bool has(DepthCare care) const;

private:
  void chooseDepthCare(const Function& function);
  void addExits(Exits& exits, const Function& function) const;
  void dropNeedlessChecks(const std::vector<Function*>& functions, const Graph& calls,
                          const SideTable<Global, double>& callCounts);

  const ProgramFacts* facts_;
  bool isWholeProgram_;
  SideTable<Global, FunctionPlan> plans_;
  std::vector<Function*> order_;
};

} // namespace brisk::codegen
