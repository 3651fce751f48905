/// Directed graphs over dense node numbers. The IR's control flow, the back end's and the call
/// graph all take their orders, dominators and cycles from here.
#pragma once

#include "ir/small_vector.h"

#include <vector>

namespace brisk {

using NodeList = SmallVector<unsigned, 4>;
/// The successors of each node. Node 0 is the entry, where that matters.
using Graph = std::vector<NodeList>;

inline constexpr unsigned noNode = ~0U;

Graph reversed(const Graph& graph);

/// The nodes reachable from the entry, each before its successors but for back edges.
std::vector<unsigned> reversePostorder(const Graph& graph);

/// Every strongly connected component, each after all those that it reaches.
std::vector<std::vector<unsigned>> stronglyConnectedComponents(const Graph& graph);

class DominatorTree {
public:
  explicit DominatorTree(const Graph& graph);

  /// Reverse postorder.
  [[nodiscard]] const std::vector<unsigned>& order() const { return order_; }
  [[nodiscard]] bool isReachable(unsigned node) const {
    return node < enter_.size() && enter_[node] != noNode;
  }
  /// `noNode` for the entry and for unreachable nodes.
  [[nodiscard]] unsigned parent(unsigned node) const { return parent_[node]; }
  [[nodiscard]] const NodeList& children(unsigned node) const { return children_[node]; }
  /// A node dominates itself. False if either is unreachable.
  [[nodiscard]] bool dominates(unsigned a, unsigned b) const {
    return isReachable(a) && isReachable(b) && enter_[a] <= enter_[b] && leave_[b] <= leave_[a];
  }
  [[nodiscard]] unsigned commonDominator(unsigned a, unsigned b) const;

private:
  std::vector<unsigned> order_;
  std::vector<unsigned> parent_;
  Graph children_;
  std::vector<unsigned> enter_, leave_; ///< Times in a walk of the tree.
};

/// A header with all the nodes that reach one of its back edges without passing it.
struct NaturalLoop {
  std::vector<unsigned> nodes; ///< In reverse postorder, so the header is first.
  unsigned parent = noNode;    ///< The index of the enclosing loop.
};

struct LoopForest {
  std::vector<NaturalLoop> loops;  ///< Inner loops before those around them.
  std::vector<unsigned> innermost; ///< For each node, a loop's index or `noNode`.
};

/// Cycles with several entries are not loops.
LoopForest findNaturalLoops(const Graph& graph, const DominatorTree& dominators);

/// A reverse postorder in which each loop is complete before what follows it, and a node's
/// successors otherwise keep their order.
std::vector<unsigned> readingOrder(const Graph& graph, const DominatorTree& dominators);

} // namespace brisk
