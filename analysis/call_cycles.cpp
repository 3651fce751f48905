#include "analysis/call_cycles.h"

#include "ir/graph.h"

#include <algorithm>

namespace brisk {

std::vector<CallGroup>
calleesFirst(const std::vector<Function*>& functions,
             const std::function<std::vector<const Function*>(const Function&)>& calleesOf) {
  SideTable<Global, unsigned> nodes;
  for (unsigned node = 0; node < functions.size(); ++node)
    nodes[functions[node]] = node;
  Graph calls(functions.size());
  for (const Function* function : functions)
    for (const Function* callee : calleesOf(*function))
      calls[nodes[function]].push_back(nodes[callee]);

  std::vector<CallGroup> groups;
  for (const std::vector<unsigned>& component : stronglyConnectedComponents(calls)) {
    groups.push_back(
        {{}, component.size() > 1 || std::ranges::contains(calls[component[0]], component[0])});
    for (const unsigned node : component)
      groups.back().members.push_back(functions[node]);
  }
  return groups;
}

} // namespace brisk
