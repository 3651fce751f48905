#include "ir/types/partition.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace brisk {

namespace {

/// Keeps the nodes of each class side by side, with its marked nodes first.
class Partition {
public:
  explicit Partition(std::vector<unsigned> classes)
      : classOf_(std::move(classes)), nodes_(classOf_.size()), positionOf_(classOf_.size()) {
    std::ranges::iota(nodes_, 0);
    std::ranges::stable_sort(nodes_, {}, [&](unsigned node) { return classOf_[node]; });
    for (unsigned position = 0; position < nodes_.size(); ++position) {
      positionOf_[nodes_[position]] = position;
      if (classOf_[nodes_[position]] == spans_.size())
        spans_.push_back({position, position});
      ++spans_.back().end;
    }
  }

  [[nodiscard]] unsigned classCount() const { return spans_.size(); }
  [[nodiscard]] const std::vector<unsigned>& classes() const { return classOf_; }
  [[nodiscard]] std::vector<unsigned> nodesOf(unsigned id) const {
    return {nodes_.begin() + spans_[id].begin, nodes_.begin() + spans_[id].end};
  }

  /// At most once for a node between splits.
  void mark(unsigned node) {
    Span& span = spans_[classOf_[node]];
    if (span.marked == 0)
      touched_.push_back(classOf_[node]);
    const unsigned displaced = nodes_[span.begin + span.marked++];
    std::swap(nodes_[positionOf_[node]], nodes_[positionOf_[displaced]]);
    std::swap(positionOf_[node], positionOf_[displaced]);
  }

  /// Parts marked nodes from unmarked. The smaller half of a class gets the new number.
  void split() {
    for (const unsigned id : std::exchange(touched_, {})) {
      Span& span = spans_[id];
      const unsigned middle = span.begin + std::exchange(span.marked, 0);
      if (middle == span.end)
        continue;
      const Span half = middle - span.begin <= span.end - middle
                            ? Span{std::exchange(span.begin, middle), middle}
                            : Span{middle, std::exchange(span.end, middle)};
      for (unsigned position = half.begin; position < half.end; ++position)
        classOf_[nodes_[position]] = spans_.size();
      spans_.push_back(half);
    }
  }

private:
  struct Span {
    unsigned begin, end, marked = 0;
  };

  std::vector<unsigned> classOf_, nodes_, positionOf_, touched_;
  std::vector<Span> spans_;
};

struct IncomingEdge {
  unsigned index, source;
};

} // namespace

std::vector<unsigned> coarsestStablePartition(const Graph& graph, std::vector<unsigned> classes) {
  std::vector<std::vector<IncomingEdge>> incoming(graph.size());
  for (unsigned node = 0; node < graph.size(); ++node)
    for (unsigned index = 0; index < graph[node].size(); ++index)
      incoming[graph[node][index]].push_back({index, node});

  Partition partition(std::move(classes));
  std::vector<IncomingEdge> edges;
  for (unsigned splitter = 0; splitter < partition.classCount(); ++splitter) {
    edges.clear();
    for (const unsigned node : partition.nodesOf(splitter))
      edges.append_range(incoming[node]);
    std::ranges::sort(edges, {}, &IncomingEdge::index);
    for (std::size_t next = 0; next < edges.size(); ++next) {
      partition.mark(edges[next].source);
      if (next + 1 == edges.size() || edges[next + 1].index != edges[next].index)
        partition.split();
    }
  }
  return partition.classes();
}

} // namespace brisk
