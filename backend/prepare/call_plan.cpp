#include "backend/prepare/call_plan.h"

#include "analysis/attributes/calls/library.h"
#include "ir/graph.h"

#include <algorithm>
#include <set>

namespace brisk::codegen {

namespace {

/// A `setjmp` with no `longjmp` in sight is jumped to from elsewhere, perhaps by cc65's routine.
bool awaitsForeignJump(const Module& module) {
  const auto isNamed = [&](const char* name) { return module.find(name) != nullptr; };
  return std::ranges::any_of(std::array{"setjmp", "_setjmp", "__setjmp"}, isNamed) &&
         !isNamed("longjmp");
}

/// `longjmp` counts, and so does a library function that takes a callback.
bool mayRunUnseenCode(const Instruction& call, const ProgramFacts& facts) {
  if (const auto* routine = facts::libraryCallee(call))
    return routine->behaviour == facts::Behaviour::Jumps ||
           routine->argument(call, facts::Role::Callback) != nullptr;
  const auto callees = facts.callees(call);
  return !callees || std::ranges::any_of(*callees, [](const Function* callee) {
    return !callee->isDefined() && !callee->has(Trait::Runtime);
  });
}

} // namespace

CallPlan::CallPlan(const Module& module, const ProgramFacts& facts, const Regions& regions,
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
        callsUnseenCode_ |= mayRunUnseenCode(*instruction, facts);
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
    for (NodeList work = calls[candidate]; !work.empty();) {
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
