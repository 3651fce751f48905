#include "analysis/call_cycles.h"
#include "analysis/cost.h"
#include "transform/inline/forecast.h"
#include "transform/inline/inline_call.h"
#include "transform/inline/passes.h"
#include "transform/pipeline.h"

#include <algorithm>

namespace brisk {

namespace {

/// A call is a small part of a body larger than this, and merging such bodies without end would
/// take quadratic time.
constexpr long largestInlinedOnce = 1500;
/// Many passes take more than linear time in the size of a function.
constexpr long largestCaller = 4000;
/// No arguments fold a larger body down to the size of a call.
constexpr long largestInlinedOften = 120;
/// Knowing each object's methods saves more than this.
constexpr long mostGrowthForMethods = 200;

std::vector<const Function*> directCalleesOf(const Function& function) {
  std::vector<const Function*> callees;
  for (const Instruction* instruction : function.instructions())
    if (const Function* callee = definedCallee(*instruction))
      callees.push_back(callee);
  return callees;
}

/// Whether it is a function, or a table that holds some.
bool isMethods(const Value* value) {
  const std::optional<GlobalOffset> address = asGlobalOffset(value);
  return address && (address->global->is<Function>() ||
                     std::ranges::any_of(address->global->operands(), &Value::is<Function>));
}

/// A constructor that serves several kinds of object makes each seem to have the methods of all.
bool installsMethods(const Instruction& call) {
  return std::ranges::any_of(call.directCallee()->arguments(), [&](const Argument* parameter) {
    return isMethods(call.arguments()[parameter->index()]) &&
           std::ranges::any_of(parameter->uses(), [](Use use) {
             const Instruction* store = match(use.user, Op::Store);
             return store != nullptr && use.index == 1 && !store->pointer()->isConstant();
           });
  });
}

std::vector<Instruction*> freeCallsOf(const Function& callee, bool isRecursive) {
  std::vector<Instruction*> calls = inlinableCallsOf(callee);
  const auto all = allCallsOf(callee);
  const bool goesAway = all && all->size() == calls.size();
  const long size = sizeOf(callee);
  if (goesAway && calls.size() == 1 && size <= largestInlinedOnce)
    return calls;
  if (isRecursive || size > largestInlinedOften)
    return {};

  std::vector<Instruction*> shrinking;
  long growth = 0;
  for (Instruction* call : calls) {
    const long added = forecastInlining(*call, [](const Block*) { return 1.0; }).growth;
    growth += added;
    if (added <= 0)
      shrinking.push_back(call);
  }
  const long allowance =
      std::ranges::all_of(calls, [](const Instruction* call) { return installsMethods(*call); })
          ? mostGrowthForMethods
          : 0;
  return goesAway && growth <= size + allowance ? calls : shrinking;
}

} // namespace

Changed inlineWithoutGrowth(Module& module, PassContext& context) {
  auto changed = Changed::No;
  SideTable<Global, char> isUntidy;
  SideTable<Global, long> sizes;
  for (const Function* function : module.definedFunctions())
    sizes[function] = sizeOf(*function);
  for (const auto& [members, isRecursive] :
       calleesFirst(module.definedFunctions(), directCalleesOf)) {
    for (Function* callee : members) {
      if (isUntidy[callee] != 0 && sizeOf(*callee) <= 2 * largestInlinedOften)
        cleanUp(*callee, context);
      const long size = sizeOf(*callee);
      for (Instruction* call : freeCallsOf(*callee, isRecursive)) {
        if (size > largestInlinedOften && sizes[&call->function()] + size > largestCaller)
          continue;
        sizes[&call->function()] += size;
        isUntidy[&call->function()] = 1;
        inlineCall(*call, context);
        changed = Changed::Yes;
      }
    }
  }
  eraseInlinedFunctions(module);
  return changed;
}

} // namespace brisk
