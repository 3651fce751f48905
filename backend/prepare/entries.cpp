#include "backend/prepare/entries.h"

#include "analysis/attributes/calls/library.h"
#include "analysis/program_facts.h"
#include "backend/prepare/exits.h"
#include "ir/builder.h"
#include "transform/utils/clone.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

bool isCallee(const Use& use) {
  const auto* call = use.user->as<Instruction>();
  return call != nullptr && use.index == 0 && call->directCallee() != nullptr;
}

bool isInBareFunction(const Use& call, const Regions& regions) {
  return regions[&call.user->as<Instruction>()->function()] == Region::Bare;
}

/// The calls that may follow whatever convention the function has.
std::vector<Instruction*> directCallsOf(const Function& function, const Regions& regions) {
  std::vector<Instruction*> calls;
  for (const Use& use : function.uses())
    if (isCallee(use) && !isInBareFunction(use, regions))
      calls.push_back(use.user->as<Instruction>());
  return calls;
}

bool callsForeignCode(const Function& function) {
  return std::ranges::any_of(function.instructions(), [](const Instruction* each) {
    const Function* callee = each->directCallee();
    return each->op() == Op::Call &&
           (callee == nullptr || (!callee->isDefined() && !callee->has(Trait::Runtime)));
  });
}

/// Whether its inline assembly may notice a stacked frame, because it may use either stack or leave
/// by itself. cc65's routines that use the C stack say so in their names.
bool mindsStackedFrame(const Function& function) {
  const auto isOnStack = [](const Instruction* each) { return each->has(Flag::OnStack); };
  return function.has(Trait::Assembly) &&
         (std::ranges::any_of(function.instructions(), isOnStack) ||
          assemblyHasWord(function, R"(rts|rti|jmp|ph[apxy]|pla|tsx|txs|sp|c_sp|)"
                                    R"(jsr\s+(?!_)\w*(sp|tos|push|pop|stk|enter|leave)\w*)"));
}

Function* copyOf(const Function& function, const std::string& suffix) {
  CloneMap map;
  return cloneFunction(function, function.name() + suffix, map);
}

/// Leaves `entry` only the job of turning cc65's convention into the body's own.
Function* splitOffBody(Function& entry, const Regions& regions) {
  Function* body = copyOf(entry, ".body");
  for (Instruction* call : directCallsOf(entry, regions))
    call->setOperand(0, body);
  entry.eraseBody();
  entry.set(Trait::ReturnsTwice, false);
  Builder builder(*entry.addBlock(), entry.location);
  const std::vector<Argument*> arguments = entry.arguments();
  Instruction* call = builder.call(body->valueType(), body, {arguments.begin(), arguments.end()});
  builder.ret(call->type().isVoid() ? nullptr : call);
  return body;
}

std::vector<Function*> reachedDirectly(std::vector<Function*> found) {
  SideTable<Global, char> isFound;
  for (const Function* function : found)
    isFound[function] = 1;
  for (std::size_t next = 0; next < found.size(); ++next)
    for (const Instruction* instruction : found[next]->instructions())
      if (Function* callee = definedCallee(*instruction); callee && isFound[callee] == 0) {
        isFound[callee] = 1;
        found.push_back(callee);
      }
  return found;
}

/// Whether it, or a function that it calls, may run C that is in another file.
bool leavesModule(Function& function) {
  const auto leaves = [](const Instruction* each) {
    return each->op() == Op::Call && mayLeaveModule(*each);
  };
  return std::ranges::any_of(reachedDirectly({&function}), [&](const Function* each) {
    return std::ranges::any_of(each->instructions(), leaves);
  });
}

/// Where a direct call would cross from one region to the other, it gets a copy in its own.
void copySharedFunctions(Module& module, Regions& regions) {
  SideTable<Global, Function*> copies;
  std::vector<Function*> work = module.definedFunctions();
  while (!work.empty()) {
    const Function* caller = work.back();
    work.pop_back();
    const Region region = regions[caller];
    for (Instruction* call : caller->instructions()) {
      Function* callee = definedCallee(*call);
      if (callee == nullptr || regions[callee] == region || region == Region::Bare ||
          regions[callee] == Region::Bare ||
          (region == Region::Main && regions[callee] == Region::Stacked) ||
          callee->has(Trait::Assembly))
        continue;
      if (copies[callee] == nullptr) {
        Function* copy = copyOf(*callee, region == Region::Main ? ".main" : ".reentrant");
        regions[copy] = region;
        copies[callee] = copy;
        copies[copy] = callee;
        work.push_back(copy);
      }
      call->setOperand(0, copies[callee]);
    }
  }
}

} // namespace

bool isCalledByName(const Function& function) {
  return std::ranges::any_of(function.uses(), isCallee);
}

bool isAddressed(const Function& function) {
  return std::ranges::any_of(function.uses(), [](const Use& use) {
    return !isCallee(use) && !(use.user->is<Address>() && use.user->isUnused());
  });
}

bool isEntry(const Function& function, const Regions& regions) {
  return function.linkage == Linkage::Exported || isMain(function) ||
         function.has(Trait::Assembly) || isAddressed(function) ||
         std::ranges::any_of(function.uses(), [&](const Use& use) {
           return isCallee(use) && isInBareFunction(use, regions);
         });
}

Function* definedCallee(const Instruction& call) {
  Function* callee = call.directCallee();
  return callee != nullptr && callee->isDefined() ? callee : nullptr;
}

bool isMain(const Function& function) { return function.name() == "main"; }

Entries separateEntries(Module& module, AnalysisCache& analyses, Region interruptible,
                        Region ordinary) {
  Entries result;
  Regions& regions = result.regions;
  std::vector<Function*> mainEntries;
  std::vector<Function*> guardedEntries;
  SideTable<Global, char> mayCheckDepth;
  {
    const ProgramFacts& facts = analyses.factsOf(module);
    for (Function* function : module.definedFunctions())
      if ((interruptible == Region::Stacked ? mindsStackedFrame(*function)
                                            : function->has(Trait::Assembly)) &&
          facts.contexts(*function).interrupt)
        regions[function] = Region::Bare;
    for (Function* function : module.definedFunctions())
      if (regions[function] != Region::Bare && isEntry(*function, regions)) {
        const bool isGuarded = facts.contexts(*function).interrupt;
        result.isGuarded[function] = static_cast<char>(isGuarded);
        (isGuarded ? guardedEntries : mainEntries).push_back(function);
        mayCheckDepth[function] = (isGuarded ? interruptible : ordinary) != Region::Stacked &&
                                  (facts.isRecursive(*function) || facts::callsSetjmp(*function)) &&
                                  function->isReferenced();
      }
  }
  for (const auto& entries : {mainEntries, guardedEntries})
    for (Function* entry : entries) {
      const bool isCalledDirectly = !directCallsOf(*entry, regions).empty();
      const bool takesArguments = !entry->arguments().empty();
      bool gains = isCalledDirectly && takesArguments;
      // A body spares its callers the saving of scratch bytes. Arguments that outlive a foreign
      // call would only be pushed again, and recursion through other files cannot spare the
      // hardware stack a second return address.
      if ((result.isGuarded[entry] != 0 ? interruptible : ordinary) == Region::Stacked)
        gains = isCalledDirectly && (!takesArguments || !callsForeignCode(*entry)) &&
                !leavesModule(*entry);
      // Only a body with a convention of its own can make room on the hardware stack.
      gains |= mayCheckDepth[entry] != 0;
      if (!entry->valueType().isVariadic() &&
          (isMain(*entry) ? isCalledDirectly : gains && !entry->has(Trait::Assembly)))
        result.bodies[entry] = splitOffBody(*entry, regions);
    }

  for (const Function* function : reachedDirectly(guardedEntries))
    if (regions[function] != Region::Bare)
      regions[function] = interruptible;
  for (const Function* entry : mainEntries)
    regions[entry] = Region::Main;
  for (const Function* function : module.definedFunctions())
    if (regions[function] == Region::Main && !mindsStackedFrame(*function))
      regions[function] = ordinary;
  copySharedFunctions(module, regions);
  return result;
}

} // namespace brisk::codegen
