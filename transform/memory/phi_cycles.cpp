/// After Braun and others: a strongly connected set of phis with one input from outside is that
/// input.
#include "ir/graph.h"
#include "transform/memory/passes.h"
#include "transform/utils/edit.h"

#include <algorithm>
#include <unordered_map>

namespace brisk {

namespace {

long removeCyclesAmong(const std::vector<Instruction*>& phis) {
  std::unordered_map<const Value*, unsigned> nodes;
  for (const Instruction* phi : phis)
    nodes.emplace(phi, nodes.size());
  Graph inputs(phis.size());
  for (const Instruction* phi : phis)
    for (const Value* input : phi->operands())
      if (const auto found = nodes.find(input); found != nodes.end())
        inputs[nodes[phi]].push_back(found->second);

  long removed = 0;
  for (std::vector<unsigned>& cycle : stronglyConnectedComponents(inputs)) {
    std::ranges::sort(cycle);
    const auto isMember = [&](const Value* value) {
      const auto found = nodes.find(value);
      return found != nodes.end() && std::ranges::binary_search(cycle, found->second);
    };
    std::vector<Value*> outside;
    std::vector<Instruction*> inner;
    for (const unsigned node : cycle) {
      const std::size_t before = outside.size();
      std::ranges::remove_copy_if(phis[node]->operands(), std::back_inserter(outside), isMember);
      if (outside.size() == before)
        inner.push_back(phis[node]);
    }
    if (outside.empty())
      continue;
    if (std::ranges::count(outside, outside.front()) != std::ssize(outside)) {
      removed += inner.empty() ? 0 : removeCyclesAmong(inner);
      continue;
    }
    for (const unsigned node : cycle)
      phis[node]->replaceWith(outside.front());
    removed += std::ssize(cycle);
  }
  return removed;
}

} // namespace

Changed removePhiCycles(Function& function, PassContext& context) {
  Changed changed = eraseUnreachableBlocks(function);
  std::vector<Instruction*> phis;
  for (const Block* block : function.blocks())
    phis.append_range(block->phis());
  return changed |= counted(context, "phis of one value removed", removeCyclesAmong(phis));
}

} // namespace brisk
