/// A beam search that chooses one block's instructions and registers together.
///
/// The states met at each node, and the steps between them, are remembered, so searching again
/// from another entry state costs little once the two have converged.
#pragma once

#include "backend/select/moves.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace brisk::codegen {

/// How widely to search. Margins are in the tariff's units.
struct Effort {
  unsigned beam;
  unsigned contracts;
  unsigned exits;
  float margin;
  unsigned orders = 0; ///< The beam of the search for a better order.
};

/// Keeps the first of items that are sorted best first: up to `limit` of those that are the best
/// for their X and Y, since an index pays off only later, and of the rest what still fits.
void keepVaried(auto& items, std::size_t limit, auto&& stateOf) {
  std::size_t kept = 0;
  std::size_t repeats = 0;
  const std::size_t mostRepeats = limit / 2;
  for (const auto& item : items) {
    if (repeats >= mostRepeats && kept >= limit + mostRepeats)
      break;
    const CpuState& state = stateOf(item);
    const bool isRepeat = std::ranges::any_of(std::span(items).first(kept), [&](const auto& other) {
      return stateOf(other).held[X] == state.held[X] && stateOf(other).held[Y] == state.held[Y];
    });
    if (isRepeat ? repeats++ < mostRepeats : kept < limit + mostRepeats)
      items[kept++] = item;
  }
  items.resize(kept);
}

class BlockSearch {
public:
  struct Ending {
    CpuState state;
    double cost;
  };

  BlockSearch(Scene& scene, BlockId block, const Demand& demand, Tariff tariff, Effort effort);

  /// For each entry, the best states to end in.
  std::vector<std::vector<Ending>> explore(std::span<const CpuState> entries);
  /// The code behind one of those.
  Code write(const CpuState& entry, const CpuState& exit);

private:
  struct Point {
    CpuState state;
    float outlook = 0;
    unsigned firstArc = noNode, endArc = 0;
    unsigned visit = 0; ///< The run that `cost` and `parent` belong to.
    float cost = 0;
    unsigned parent = noNode;
  };
  struct Arc {
    unsigned to;
    float cost;
  };
  struct Ranked {
    float score;
    unsigned point;
  };
  using Beam = SmallVector<Ranked, 64>;
  /// One way to carry out a node.
  struct Outcome {
    CpuState state;
    float outlook;
    float cost;
  };
  struct Layer {
    boost::unordered_flat_map<CpuState, unsigned, StateHash> points;
    std::optional<Moves> moves; ///< For the node that follows.
  };

  void setUsage(bool isEntering);
  Beam run(const CpuState& entry);
  void prune(Beam& beam, std::size_t limit) const;
  unsigned pointFor(unsigned depth, const CpuState& state, float outlook);
  void expand(unsigned depth, unsigned point);
  const Moves& movesAt(unsigned depth);

  Scene& scene_;
  const ByteBlock& block_;
  const Demand& demand_;
  Tariff tariff_;
  Effort effort_;
  std::vector<Layer> layers_;
  std::vector<Point> points_;
  std::vector<Arc> arcs_;
  unsigned visit_ = 0;
};

} // namespace brisk::codegen
