#include "backend/prepare/call_plan.h"

#include "analysis/attributes/calls/library.h"
#include "ir/builder.h"
#include "ir/graph.h"
#include "transform/utils/clone.h"

#include <algorithm>
#include <set>

namespace brisk::codegen {

namespace {

using Regions = SideTable<Global, Region>;

bool isCallee(const Use& use) {
  const auto* call = use.user->as<Instruction>();
  return call != nullptr && use.index == 0 && call->directCallee() != nullptr;
}

bool isAddressed(const Function& function) {
  return std::ranges::any_of(function.uses(), [](const Use& use) {
    return !isCallee(use) && !(use.user->is<Address>() && use.user->isUnused());
  });
}

bool isInBareFunction(const Use& call, const Regions& regions) {
  return regions[&call.user->as<Instruction>()->function()] == Region::Bare;
}

/// Whether it may be started in a way that needs cc65's convention.
bool isEntry(const Function& function, const Regions& regions) {
  return function.linkage == Linkage::Exported || isMain(function) ||
         function.has(Trait::Assembly) || isAddressed(function) ||
         std::ranges::any_of(function.uses(), [&](const Use& use) {
           return isCallee(use) && isInBareFunction(use, regions);
         });
}

/// The calls that may follow whatever convention the function has.
std::vector<Instruction*> directCallsOf(const Function& function, const Regions& regions) {
  std::vector<Instruction*> calls;
  for (const Use& use : function.uses())
    if (isCallee(use) && !isInBareFunction(use, regions))
      calls.push_back(use.user->as<Instruction>());
  return calls;
}

/// A `setjmp` with no `longjmp` in sight is jumped to from elsewhere, perhaps by cc65's routine.
bool awaitsForeignJump(const Module& module) {
  const auto isNamed = [&](const char* name) { return module.find(name) != nullptr; };
  return std::ranges::any_of(std::array{"setjmp", "_setjmp", "__setjmp"}, isNamed) &&
         !isNamed("longjmp");
}

/// Whether it calls `longjmp`, or code that it cannot see and that might.
bool mayStartLongJump(const Instruction& call, const ProgramFacts& facts) {
  if (const auto* routine = facts::libraryCallee(call))
    return routine->behaviour == facts::Behaviour::Jumps ||
           routine->argument(call, facts::Role::Callback) != nullptr;
  const auto callees = facts.callees(call);
  return !callees || std::ranges::any_of(*callees, [](const Function* callee) {
    return !callee->isDefined() && !callee->has(Trait::Runtime);
  });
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

} // namespace

Function* definedCallee(const Instruction& call) {
  Function* callee = call.directCallee();
  return callee != nullptr && callee->isDefined() ? callee : nullptr;
}

bool isMain(const Function& function) { return function.name() == "main"; }

SideTable<Global, Region> separateEntries(Module& module, bool copiesExports) {
  Regions regions(Region::Main);
  std::vector<Function*> mainEntries;
  std::vector<Function*> guardedEntries;
  SideTable<Global, char> isRecursive;
  {
    const ProgramFacts facts(module);
    for (Function* function : module.definedFunctions())
      if (function->has(Trait::Assembly) && facts.contexts(*function).interrupt)
        regions[function] = Region::Bare;
    for (Function* function : module.definedFunctions())
      if (regions[function] != Region::Bare && isEntry(*function, regions)) {
        (facts.contexts(*function).interrupt ? guardedEntries : mainEntries).push_back(function);
        isRecursive[function] = facts.isRecursive(*function) && function->isReferenced();
      }
  }
  SideTable<Global, Function*> entryOfBody;
  for (const auto& entries : {mainEntries, guardedEntries})
    for (Function* entry : entries) {
      const bool isCalledDirectly = !directCallsOf(*entry, regions).empty();
      // Only a body with a convention of its own can check how deep it has recursed.
      const bool gains =
          isRecursive[entry] != 0 || (isCalledDirectly && !entry->arguments().empty());
      if (!entry->valueType().isVariadic() &&
          (isMain(*entry) ? isCalledDirectly : gains && !entry->has(Trait::Assembly)))
        entryOfBody[splitOffBody(*entry, regions)] = entry;
    }

  for (const Function* function : reachedDirectly(guardedEntries))
    if (regions[function] != Region::Bare)
      regions[function] = Region::Reentrant;

  // Where a direct call would cross from one region to the other, it gets a copy in its own.
  for (const Function* entry : mainEntries)
    regions[entry] = Region::Main;
  SideTable<Global, Function*> copies;
  std::vector<Function*> work = module.definedFunctions();
  while (!work.empty()) {
    const Function* caller = work.back();
    work.pop_back();
    const Region region = regions[caller];
    for (Instruction* call : caller->instructions()) {
      Function* callee = definedCallee(*call);
      if (callee == nullptr || regions[callee] == region || region == Region::Bare ||
          regions[callee] == Region::Bare)
        continue;
      if (Function* entry = entryOfBody[callee] != nullptr ? entryOfBody[callee] : callee;
          !copiesExports && region == Region::Main && entry->linkage == Linkage::Exported) {
        call->setOperand(0, entry);
        continue;
      }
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
  return regions;
}

CallPlan::CallPlan(const Module& module, const ProgramFacts& facts,
                   const SideTable<Global, Region>& regions,
                   const SideTable<Global, double>& callCounts)
    : facts_(&facts), awaitsForeignJump_(awaitsForeignJump(module)) {
  const std::vector<Function*> functions = module.definedFunctions();
  SideTable<Global, unsigned> nodes;
  for (unsigned node = 0; node < functions.size(); ++node) {
    const Function* function = functions[node];
    nodes[function] = node;
    FunctionPlan& plan = plans_[function];
    plan.region = regions[function];
    plan.usesStandardConvention = isEntry(*function, regions) || function->valueType().isVariadic();
    plan.isGuarded = isEntry(*function, regions) && plan.region == Region::Reentrant;
  }

  Graph calls(functions.size());
  for (const Function* function : functions)
    for (const Instruction* instruction : function->instructions())
      if (instruction->op() == Op::Call) {
        for (const Function* callee : entered(*instruction))
          calls[nodes[function]].push_back(nodes[callee]);
        mayBeJumpedOver_ |= mayStartLongJump(*instruction, facts);
      }

  unsigned component = 0;
  for (const std::vector<unsigned>& members : stronglyConnectedComponents(calls)) {
    ++component;
    for (const unsigned node : members) {
      FunctionPlan& plan = plans_[functions[node]];
      plan.component = component;
      plan.isRecursive = members.size() > 1 || std::ranges::contains(calls[node], node);
      order_.push_back(functions[node]);
    }
  }
  placeDepthChecks(functions, calls, callCounts);
}

/// Every cycle needs one. A function goes without if it closes no cycle of those that do.
void CallPlan::placeDepthChecks(const std::vector<Function*>& functions, const Graph& calls,
                                const SideTable<Global, double>& callCounts) {
  std::vector<unsigned> candidates;
  for (unsigned node = 0; node < functions.size(); ++node) {
    FunctionPlan& plan = plans_[functions[node]];
    plan.checksDepth = plan.isRecursive && !plan.usesStandardConvention;
    if (plan.checksDepth)
      candidates.push_back(node);
  }
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](unsigned node) { return callCounts[functions[node]]; });
  // The longest run of unchecked calls must also stay short.
  constexpr std::size_t mostUnchecked = 8;
  std::map<unsigned, std::size_t> unchecked; // By component.
  for (const unsigned candidate : candidates) {
    FunctionPlan& plan = plans_[functions[candidate]];
    if (unchecked[plan.component] == mostUnchecked)
      continue;
    std::set<unsigned> reached;
    for (std::vector<unsigned> work = calls[candidate]; !work.empty();) {
      const unsigned node = work.back();
      work.pop_back();
      const FunctionPlan& other = plans_[functions[node]];
      if (other.component == plan.component && reached.insert(node).second && !other.checksDepth)
        work.append_range(calls[node]);
    }
    plan.checksDepth = reached.contains(candidate);
    unchecked[plan.component] += plan.checksDepth ? 0 : 1;
  }
}

std::vector<Function*> CallPlan::entered(const Instruction& call) const {
  if (Function* callee = definedCallee(call))
    return {callee};
  std::vector<Function*> callees = facts_->entered(call);
  // That would pass over a guard without putting the caller's frame back.
  if (awaitsForeignJump_)
    return callees;
  std::erase_if(callees, [&](const Function* callee) {
    return plans_[callee].isGuarded && (call.directCallee() != nullptr || !isAddressed(*callee));
  });
  return callees;
}

} // namespace brisk::codegen
