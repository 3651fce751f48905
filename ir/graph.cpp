#include "ir/graph.h"

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

/// Walks depth first without recursion, since graphs can be as deep as the user likes.
/// `enter` says whether to go into a node.
void walk(const Graph& graph, unsigned root, auto enter, auto leave) {
  if (!enter(root))
    return;
  std::vector<std::pair<unsigned, std::size_t>> stack{{root, 0}};
  while (!stack.empty()) {
    auto& [node, visited] = stack.back();
    if (visited == graph[node].size()) {
      leave(node);
      stack.pop_back();
    } else if (const unsigned next = graph[node][visited++]; enter(next)) {
      stack.emplace_back(next, 0);
    }
  }
}

void appendPostorder(const Graph& graph, unsigned root, std::vector<char>& seen,
                     std::vector<unsigned>& order) {
  walk(
      graph, root, [&](unsigned node) { return seen[node] == 0 && (seen[node] = 1) != 0; },
      [&](unsigned node) { order.push_back(node); });
}

} // namespace

Graph reversed(const Graph& graph) {
  Graph predecessors(graph.size());
  for (unsigned node = 0; node < graph.size(); ++node)
    for (const unsigned successor : graph[node])
      predecessors[successor].push_back(node);
  return predecessors;
}

std::vector<unsigned> reversePostorder(const Graph& graph) {
  std::vector<char> seen(graph.size());
  std::vector<unsigned> order;
  appendPostorder(graph, 0, seen, order);
  std::ranges::reverse(order);
  return order;
}

/// Kosaraju's algorithm.
std::vector<std::vector<unsigned>> stronglyConnectedComponents(const Graph& graph) {
  const Graph backwards = reversed(graph);
  std::vector<char> seen(graph.size());
  std::vector<unsigned> order;
  for (unsigned node = 0; node < graph.size(); ++node)
    appendPostorder(backwards, node, seen, order);

  seen.assign(graph.size(), 0);
  std::vector<std::vector<unsigned>> components;
  for (const unsigned node : std::views::reverse(order))
    if (seen[node] == 0)
      appendPostorder(graph, node, seen, components.emplace_back());
  return components;
}

/// The iteration of Cooper, Harvey and Kennedy.
DominatorTree::DominatorTree(const Graph& graph)
    : order_(reversePostorder(graph)), parent_(graph.size(), noNode), children_(graph.size()),
      enter_(graph.size(), noNode), leave_(graph.size()) {
  std::vector<unsigned> position(graph.size());
  for (unsigned index = 0; index < order_.size(); ++index)
    position[order_[index]] = index;
  // The nodes known to lie below a node's dominator are marked, so that many deep predecessors do
  // not each climb the whole way.
  std::vector<unsigned> marks(graph.size());
  unsigned mark = 0;
  const auto intersect = [&](unsigned dominator, unsigned from) {
    for (marks[dominator] = mark; marks[from] != mark; marks[dominator] = mark) {
      if (position[from] > position[dominator]) {
        marks[from] = mark;
        from = parent_[from];
      } else {
        dominator = parent_[dominator];
      }
    }
    return dominator;
  };

  const Graph predecessors = reversed(graph);
  for (bool changed = true; changed;) {
    changed = false;
    for (const unsigned node : order_) {
      unsigned dominator = noNode;
      ++mark;
      for (const unsigned from : predecessors[node])
        if (node != 0 && (from == 0 || parent_[from] != noNode))
          dominator = dominator == noNode ? from : intersect(dominator, from);
      changed |= parent_[node] != dominator;
      parent_[node] = dominator;
    }
  }

  for (const unsigned node : order_)
    if (node != 0)
      children_[parent_[node]].push_back(node);
  unsigned clock = 0;
  const auto enter = [&](unsigned node) {
    enter_[node] = clock++;
    return true;
  };
  walk(children_, 0, enter, [&](unsigned node) { leave_[node] = clock++; });
}

unsigned DominatorTree::commonDominator(unsigned a, unsigned b) const {
  while (!dominates(a, b))
    a = parent_[a];
  return a;
}

LoopForest findNaturalLoops(const Graph& graph, const DominatorTree& dominators) {
  const Graph predecessors = reversed(graph);
  LoopForest forest{{}, std::vector(graph.size(), noNode)};
  std::vector<unsigned> headers;
  const std::vector<unsigned>& order = dominators.order();
  for (const unsigned header : std::views::reverse(order)) {
    std::vector<unsigned> work;
    for (const unsigned from : predecessors[header])
      if (dominators.dominates(header, from))
        work.push_back(from);
    if (work.empty())
      continue;
    const unsigned loop = forest.loops.size();
    forest.loops.emplace_back();
    headers.push_back(header);
    forest.innermost[header] = loop;
    while (!work.empty()) {
      unsigned node = work.back();
      work.pop_back();
      if (!dominators.isReachable(node))
        continue;
      if (unsigned inner = forest.innermost[node]; inner == noNode) {
        forest.innermost[node] = loop;
      } else {
        while (forest.loops[inner].parent != noNode)
          inner = forest.loops[inner].parent;
        if (inner == loop)
          continue;
        forest.loops[inner].parent = loop;
        node = headers[inner];
      }
      work.append_range(predecessors[node]);
    }
  }
  for (const unsigned node : order)
    for (unsigned loop = forest.innermost[node]; loop != noNode; loop = forest.loops[loop].parent)
      forest.loops[loop].nodes.push_back(node);
  return forest;
}

std::vector<unsigned> readingOrder(const Graph& graph, const DominatorTree& dominators) {
  const LoopForest forest = findNaturalLoops(graph, dominators);
  // What a search enters first comes last, so exits go first: the more loops they leave, the
  // sooner.
  Graph sorted = graph;
  for (const unsigned node : dominators.order()) {
    std::ranges::reverse(sorted[node]);
    std::ranges::stable_sort(sorted[node], std::greater{}, [&](unsigned next) {
      unsigned common = forest.innermost[node];
      for (unsigned other = forest.innermost[next]; common != other;) {
        unsigned& inner = common < other ? common : other;
        inner = forest.loops[inner].parent;
      }
      return common;
    });
  }
  return reversePostorder(sorted);
}

} // namespace brisk
