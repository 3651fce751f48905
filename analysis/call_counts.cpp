/// How often each function is called: block frequencies, carried down the call graph.
#include "analysis/frequency.h"
#include "analysis/program_facts.h"

#include <algorithm>

namespace brisk {

namespace {

constexpr double interruptCalls = 200;
constexpr double recursionFactor = 16;
constexpr double callbacksPerCall = 50;
constexpr double mostCalls = 1e12;

struct CallEdge {
  const Function* callee;
  double weight; ///< Calls for each call of the caller.
};

std::vector<CallEdge> callsFrom(const Function& caller, const ProgramFacts& facts) {
  std::vector<CallEdge> edges;
  const Dominators dominators(caller);
  const Loops loops(dominators);
  std::optional<BlockFrequencies> frequencies;
  for (const Block* block : dominators.order()) {
    for (const Instruction& call : *block) {
      if (call.op() != Op::Call)
        continue;
      const std::vector<Function*> entered = facts.entered(call);
      if (!entered.empty() && !frequencies)
        frequencies.emplace(caller, dominators, loops);
      const Function* named = call.directCallee();
      const double times = named != nullptr && !named->isDefined() ? callbacksPerCall : 1;
      for (const Function* callee : entered)
        edges.push_back({callee, frequencies->of(block) * times / entered.size()});
    }
  }
  return edges;
}

} // namespace

SideTable<Global, double> estimateCallCounts(const Module& module, const ProgramFacts& facts) {
  const std::vector<Function*> functions = module.definedFunctions();
  SideTable<Global, unsigned> nodes;
  for (unsigned node = 0; node < functions.size(); ++node)
    nodes[functions[node]] = node;

  SideTable<Global, double> counts;
  std::vector<std::vector<CallEdge>> edges;
  Graph graph(functions.size());
  for (const Function* function : functions) {
    if (facts.hasForeignCallers(*function))
      counts[function] = facts.contexts(*function).interrupt ? interruptCalls : 1;
    for (const CallEdge& edge : edges.emplace_back(callsFrom(*function, facts)))
      graph[nodes[function]].push_back(nodes[edge.callee]);
  }

  std::vector<std::vector<unsigned>> components = stronglyConnectedComponents(graph);
  std::ranges::reverse(components);
  for (const std::vector<unsigned>& component : components) {
    double entries = 0;
    for (const unsigned node : component)
      entries += counts[functions[node]];
    const bool isCycle =
        component.size() > 1 || std::ranges::contains(graph[component[0]], component[0]);
    const double calls = std::min(entries * (isCycle ? recursionFactor : 1), mostCalls);
    for (const unsigned node : component)
      for (const CallEdge& edge : edges[node])
        counts[edge.callee] += calls * edge.weight;
    for (const unsigned node : component)
      counts[functions[node]] = calls;
  }
  return counts;
}

} // namespace brisk
