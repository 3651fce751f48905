#include "ir/graph.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <random>

using namespace brisk;

namespace {

/// Mostly short steps forward, which makes the dominator tree deep.
Graph randomGraph(unsigned seed) {
  std::mt19937 random(seed);
  Graph graph(2 + random() % 20);
  for (unsigned node = 0; node < graph.size(); ++node)
    for (unsigned edges = 1 + random() % 2; edges != 0; --edges)
      graph[node].push_back((random() % 4 == 0 ? random() : node + edges) % graph.size());
  return graph;
}

} // namespace

TEST_CASE("a node dominates just those that cannot be reached without it") {
  const Graph graph = randomGraph(GENERATE(range(0U, 200U)));
  const DominatorTree tree(graph);
  bool agrees = true;
  for (const unsigned removed : tree.order()) {
    Graph cut = graph;
    cut[removed] = {};
    const std::vector<unsigned> reached = reversePostorder(cut);
    for (const unsigned node : tree.order())
      agrees &= tree.dominates(removed, node) ==
                (node == removed || !std::ranges::contains(reached, node));
  }
  CHECK(agrees);
}
