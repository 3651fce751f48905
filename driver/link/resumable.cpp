#include "driver/link/resumable.h"

#include "analysis/attributes/calls/library.h"
#include "ir/address.h"
#include "ir/paths.h"
#include "ir/tail_call.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace brisk {
namespace {

/// The function that the call names, even if its type does not fit.
const Function* namedCallee(const Instruction& call) {
  const auto named = asGlobalOffset(call.callee());
  return named ? named->global->as<Function>() : nullptr;
}

std::vector<Instruction*> callsIn(const Function& function) {
  std::vector<Instruction*> calls = function.instructions();
  std::erase_if(calls, [](const Instruction* each) { return each->op() != Op::Call; });
  return calls;
}

class ResumptionFinder {
public:
  ResumptionFinder(const Module& module, const std::function<bool(const Function&)>& isSuspect,
                   bool seesAllPointers)
      : pointersAreSuspect_(!seesAllPointers) {
    for (const Function* routine : module.functions()) {
      if (routine->isDefined())
        continue;
      isSuspect_[routine] = static_cast<char>(isSuspect(*routine));
      pointersAreSuspect_ |=
          isSuspect_[routine] != 0 && !std::ranges::all_of(routine->uses(), [](const Use& use) {
            return use.index == 0 && match(use.user, Op::Call) != nullptr;
          });
    }
    findJumpers(module);
  }

  /// One suspect call may go on from any other, even in a later run of the function. A long jump
  /// restores the stacks, so it can only go back to a call that the same run has made.
  void mark(Function& function) const {
    std::vector<Instruction*> suspects = callsIn(function);
    std::erase_if(suspects, [&](const Instruction* call) { return !isSuspect(*call); });
    const auto jumpsBack = [&](const Instruction& later) {
      return later.op() == Op::Call && &later != suspects[0] && mayJump(later);
    };
    if (suspects.empty() || (suspects.size() == 1 && !mayReach(*suspects[0], jumpsBack)))
      return;
    function.set(Trait::ReturnsTwice);
    for (Instruction* call : suspects)
      call->set(Flag::ReturnsTwice);
  }

private:
  [[nodiscard]] bool isSuspect(const Instruction& call) const {
    const Function* callee = namedCallee(call);
    return callee != nullptr ? isSuspect_[callee] != 0 : pointersAreSuspect_;
  }

  [[nodiscard]] bool mayJump(const Instruction& call) const {
    const Function* callee = namedCallee(call);
    if (callee == nullptr || isSuspect_[callee] != 0 || jumpers_.contains(callee))
      return true;
    const facts::LibraryFunction* known = facts::libraryCallee(call);
    return known != nullptr && (known->behaviour == facts::Behaviour::Jumps ||
                                known->argument(call, facts::Role::Callback) != nullptr);
  }

  void findJumpers(const Module& module) {
    std::vector<const Instruction*> work;
    for (const Function* function : module.definedFunctions())
      work.append_range(callsIn(*function));
    while (!work.empty()) {
      const Instruction* call = work.back();
      work.pop_back();
      if (mayJump(*call) && jumpers_.insert(&call->function()).second)
        for (const Use& use : call->function().uses())
          if (const Instruction* caller = match(use.user, Op::Call))
            work.push_back(caller);
    }
  }

  SideTable<Global, char> isSuspect_;
  bool pointersAreSuspect_;
  std::set<const Function*> jumpers_; ///< The definitions that a long jump may leave.
};

} // namespace

bool mayBeProjectsRoutine(const Function& declaration, const Toolchain& toolchain) {
  if (!declaration.assembly.empty())
    return declaration.assembly.contains("jsr");
  const Sources& sources = declaration.context().sources;
  return facts::libraryFunctionNamed(declaration.name()) == nullptr &&
         !(declaration.location.isKnown() &&
           (sources.name(declaration.location.file).starts_with(builtInFolder) ||
            toolchain.holds("include", std::string(sources.name(declaration.location.file)))));
}

void markResumableCalls(Module& module, const std::function<bool(const Function&)>& isSuspect,
                        bool seesAllPointers) {
  const ResumptionFinder finder(module, isSuspect, seesAllPointers);
  for (Function* function : module.definedFunctions())
    finder.mark(*function);
}

void unmarkTailCalls(Module& module) {
  // A long jump back to a function needs its return address, which the callee might have moved.
  const auto mayBeSetjmp = [](const Instruction* call) {
    return facts::returnsTwice(*call) && !call->isUnused();
  };
  for (const Function* function : module.definedFunctions())
    if (const auto calls = callsIn(*function); std::ranges::none_of(calls, mayBeSetjmp))
      for (Instruction* call : calls)
        if (isFramelessTailCall(*call))
          call->set(Flag::ReturnsTwice, false);
}

} // namespace brisk
