#include "backend/prepare/call_plan.h"

#include "analysis/attributes/calls/library.h"
#include "backend/prepare/exits.h"
#include "ir/graph.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace brisk::codegen {

namespace {

/// Functions that recurse through other files tend to be of one type, and to compute something from
/// arguments. Through a pointer, less is evidence enough.
bool looksLikeRecursion(const Instruction& call, const Function& entry) {
  const Type type = entry.valueType();
  const bool hasResult = !type.result().isVoid();
  const bool hasParameters = !type.parameters().empty();
  return call.elementType() == type &&
         (call.directCallee() == nullptr ? hasResult || hasParameters : hasResult && hasParameters);
}

/// Whether a variable starts out with its address.
bool isInTable(const Value& function) {
  return std::ranges::any_of(function.uses(), [](const Use& use) {
    return use.user->is<Variable>() || (use.user->is<Address>() && isInTable(*use.user));
  });
}

/// Whether its assembly ends an interrupt, or passes one on.
bool leavesByItself(const Function& function) { return assemblyHasWord(function, "rti|jmp"); }

/// Whether it could have the hardware stack moved on entry, as a caller of `setjmp` would like to.
bool canGetClear(const FunctionPlan& plan) {
  return plan.region == Region::Main && !plan.usesStandardConvention;
}

/// A long jump passes over the code that undoes the making of room. So a function that it lands in
/// first gets clear of the part of the hardware stack that this uses. Where such a function cannot,
/// and may start in that part, nothing that it calls makes room before a jump.
///
/// `components` are those of `calls`, callees first.
void protectJumpTargets(const std::vector<FunctionPlan*>& plans, const Graph& calls,
                        const std::vector<std::vector<unsigned>>& components) {
  // Twice as many calls are needed to reach that part. The rest is left to the library's.
  constexpr unsigned deep = 40;
  std::vector<unsigned> depths(plans.size());
  std::vector<char> isPinned(plans.size());
  for (const std::vector<unsigned>& members : std::views::reverse(components)) {
    const unsigned depth = plans[members[0]]->isRecursive ? deep : depths[members[0]];
    const bool pins = std::ranges::any_of(members, [&](unsigned node) {
      return isPinned[node] != 0 ||
             (depth >= deep && plans[node]->setsJump && !canGetClear(*plans[node]));
    });
    for (const unsigned node : members) {
      isPinned[node] = static_cast<char>(pins);
      for (const unsigned callee : calls[node]) {
        depths[callee] = std::max(depths[callee], depth + 1);
        isPinned[callee] = static_cast<char>(pins || isPinned[callee] != 0);
      }
      if (FunctionPlan& plan = *plans[node];
          pins && plan.isRecursive && canGetClear(plan) && plan.exits.callsOut)
        plan.depthCare = DepthCare::Stops;
    }
  }
  if (!std::ranges::contains(plans, DepthCare::MakesRoom, &FunctionPlan::depthCare))
    return;
  for (const auto [plan, pinned] : std::views::zip(plans, isPinned))
    if (plan->setsJump && canGetClear(*plan) && pinned == 0) {
      plan->isRecursive = true;
      plan->depthCare = DepthCare::MakesRoom;
    }
}

} // namespace

CallPlan::CallPlan(const Module& module, const ProgramFacts& facts, const Entries& entries,
                   const SideTable<Global, double>& callCounts, bool isWholeProgram,
                   const std::function<bool(const Function&)>& wantsStandardConvention)
    : facts_(&facts), isWholeProgram_(isWholeProgram) {
  const Regions& regions = entries.regions;
  const std::vector<Function*> functions = module.definedFunctions();
  SideTable<Global, unsigned> nodes;
  for (unsigned node = 0; node < functions.size(); ++node) {
    const Function* function = functions[node];
    nodes[function] = node;
    FunctionPlan& plan = plans_[function];
    plan.region = regions[function];
    plan.usesStandardConvention = isEntry(*function, regions) ||
                                  function->valueType().isVariadic() ||
                                  wantsStandardConvention(*function);
    plan.isGuarded = entries.isGuarded[function] != 0;
    plan.setsJump = facts::callsSetjmp(*function);
  }

  Graph calls(functions.size());
  for (const Function* function : functions)
    for (const Instruction* instruction : function->instructions())
      if (instruction->op() == Op::Call)
        for (const Function* callee : entered(*instruction))
          calls[nodes[function]].push_back(nodes[callee]);

  unsigned component = 0;
  const std::vector<std::vector<unsigned>> components = stronglyConnectedComponents(calls);
  for (const std::vector<unsigned>& members : components) {
    ++component;
    Exits exits;
    for (const unsigned node : members)
      addExits(exits, *functions[node]);
    for (const unsigned node : members) {
      FunctionPlan& plan = plans_[functions[node]];
      plan.component = component;
      plan.isRecursive = members.size() > 1 || std::ranges::contains(calls[node], node);
      plan.exits = exits;
      order_.push_back(functions[node]);
    }
    for (const unsigned node : members)
      chooseDepthCare(*functions[node]);
  }
  dropNeedlessChecks(functions, calls, callCounts);
  const auto planOf = [&](const Function* function) { return &plans_[function]; };
  protectJumpTargets({std::from_range, std::views::transform(functions, planOf)}, calls,
                     components);
  for (const Function* function : functions)
    if (plans_[function].depthCare == DepthCare::None && !isMain(*function))
      plans_[function].aliasOf = entries.bodies[function];
}

void CallPlan::addExits(Exits& exits, const Function& function) const {
  for (const Instruction* call : function.instructions()) {
    if (call->op() != Op::Call)
      continue;
    const Function* callee = definedCallee(*call);
    exits.callsOut |= callsOut(*call);
    exits.leavesModule |=
        callee != nullptr ? plans_[callee].exits.leavesModule : mayLeaveModule(*call);
  }
}

/// Making room takes up parts of the hardware stack that may be another thread's, and it would
/// bury arguments on the C stack.
void CallPlan::chooseDepthCare(const Function& function) {
  FunctionPlan& plan = plans_[&function];
  const bool isAssembly = function.has(Trait::Assembly);
  // A cycle through other files is only a guess, and a check would stop it short of cc65's depth.
  const auto isInCycle = [&](const Use& use) {
    const Instruction* call = match(use.user, Op::Call);
    return call != nullptr && plans_[&call->function()].component == plan.component;
  };
  if (plan.isRecursive && plan.region == Region::Stacked && plan.exits.callsOut)
    plan.depthCare = DepthCare::LiftsReturn;
  else if (plan.isRecursive && !plan.usesStandardConvention)
    plan.depthCare = DepthCare::MakesRoom;
  else if (plan.isRecursive &&
           (isWholeProgram_ || std::ranges::any_of(function.uses(), isInCycle)) &&
           (isAssembly ? !leavesByItself(function) && !isMain(function)
                       : function.valueType().isVariadic()))
    plan.depthCare = DepthCare::Stops;
}

/// Every cycle needs one. A function goes without if it closes no cycle of those that do.
void CallPlan::dropNeedlessChecks(const std::vector<Function*>& functions, const Graph& calls,
                                  const SideTable<Global, double>& callCounts) {
  std::vector<unsigned> candidates;
  for (unsigned node = 0; node < functions.size(); ++node)
    if (plans_[functions[node]].depthCare == DepthCare::MakesRoom)
      candidates.push_back(node);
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
    for (std::vector work(std::from_range, calls[candidate]); !work.empty();) {
      const unsigned node = work.back();
      work.pop_back();
      const FunctionPlan& other = plans_[functions[node]];
      if (other.component == plan.component && reached.insert(node).second &&
          other.depthCare != DepthCare::MakesRoom)
        work.append_range(calls[node]);
    }
    if (!reached.contains(candidate)) {
      plan.depthCare = DepthCare::None;
      ++unchecked[plan.component];
    }
  }
}

std::vector<Function*> CallPlan::entered(const Instruction& call) const {
  if (Function* callee = definedCallee(call))
    return {callee};
  std::vector<Function*> callees = facts_->entered(call);
  std::erase_if(callees, [&](const Function* callee) {
    if (!plans_[callee].isGuarded)
      return false;
    const bool isPointedTo = call.directCallee() == nullptr && isAddressed(*callee);
    if (plans_[callee].region == Region::Reentrant)
      return !isPointedTo;
    // A way into the stacked region needs no help, unless it is to recurse deeply.
    if (isPointedTo &&
        (isWholeProgram_ || (call.elementType() == callee->valueType() && isInTable(*callee))))
      return false;
    return isWholeProgram_ || !mayLeaveModule(call) || !looksLikeRecursion(call, *callee);
  });
  return callees;
}

bool CallPlan::callsOut(const Instruction& call) const {
  if (const Function* callee = definedCallee(call))
    return plans_[callee].usesStandardConvention || plans_[callee].exits.callsOut;
  return call.directCallee() == nullptr || !call.directCallee()->has(Trait::Runtime);
}

bool CallPlan::has(Region region) const {
  return std::ranges::contains(order_, region,
                               [&](const Function* each) { return plans_[each].region; });
}

bool CallPlan::has(DepthCare care) const {
  return std::ranges::contains(order_, care,
                               [&](const Function* each) { return plans_[each].depthCare; });
}

} // namespace brisk::codegen
