#include "analysis/call_counts.h"

#include "analysis/call_cycles.h"
#include "analysis/function_analyses.h"
#include "analysis/program_facts.h"

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

/// Guesses, where no trip count tells: calls of a recursive function for each from outside, and of
/// a callback for each of the library function that takes it.
constexpr double recursionFactor = 16;
constexpr double callbacksPerCall = 50;
constexpr double mostCalls = 1e12;

struct CallEdge {
  const Function* callee;
  double weight; ///< Calls for each call of the caller.
};

std::vector<CallEdge> callsFrom(FunctionAnalyses& known, const ProgramFacts& facts) {
  std::vector<CallEdge> edges;
  for (const Block* block : known.dominators().order()) {
    for (const Instruction& call : *block) {
      if (call.op() != Op::Call)
        continue;
      const std::vector<Function*> entered = facts.entered(call);
      const Function* named = call.directCallee();
      const bool isForeign = named != nullptr && !named->isDefined();
      const double times = isForeign ? callbacksPerCall : 1;
      // What foreign code does with a handler is in the handler's own count.
      for (const Function* callee : entered)
        if (!isForeign || !facts.contexts(*callee).interrupt)
          edges.push_back({callee, known.frequencies().of(block) * times / entered.size()});
    }
  }
  return edges;
}

} // namespace

SideTable<Global, double> estimateCallCounts(const Module& module, const ProgramFacts& facts,
                                             AnalysisCache& analyses, double handlerCalls) {
  SideTable<Global, double> counts;
  SideTable<Global, std::vector<CallEdge>> edges;
  for (const Function* function : module.definedFunctions()) {
    if (facts.hasForeignCallers(*function))
      counts[function] = facts.contexts(*function).interrupt ? handlerCalls : 1;
    edges[function] = callsFrom(*analyses.of(*function), facts);
  }

  const auto calleesOf = [&](const Function& caller) {
    return std::ranges::to<std::vector>(std::views::transform(edges[&caller], &CallEdge::callee));
  };
  for (const auto& [members, isRecursive] :
       std::views::reverse(calleesFirst(module.definedFunctions(), calleesOf))) {
    double entries = 0;
    for (const Function* member : members)
      entries += counts[member];
    const double calls = std::min(entries * (isRecursive ? recursionFactor : 1), mostCalls);
    for (const Function* member : members)
      for (const CallEdge& edge : edges[member])
        counts[edge.callee] += calls * edge.weight;
    for (const Function* member : members)
      counts[member] = calls;
  }
  return counts;
}

} // namespace brisk
