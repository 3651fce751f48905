/// Bisimilarity in a graph whose edges are ordered, by Hopcroft's partition refinement.
#pragma once

#include "ir/graph.h"

namespace brisk {

/// Splits the classes, given as a dense number for each node, as little as it takes for the nth
/// successors of any two nodes in one class to share a class. Takes time O(m log n).
std::vector<unsigned> coarsestStablePartition(const Graph& graph, std::vector<unsigned> classes);

} // namespace brisk
