/// A beam search that chooses one block's instructions and registers together.
///
/// The states met at each node, and the steps between them, are remembered, so searching again
/// from another entry state costs little once the two have converged.
#pragma once

#include "backend/select/moves.h"

#include <unordered_map>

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
template <class Item>
void keepVaried(std::vector<Item>& items, std::size_t limit, auto&& stateOf) {
  std::size_t kept = 0;
  std::size_t repeats = 0;
  for (const Item& item : items) {
    const CpuState& state = stateOf(item);
    const bool isRepeat = std::ranges::any_of(std::span(items).first(kept), [&](const Item& other) {
      return stateOf(other).held[X] == state.held[X] && stateOf(other).held[Y] == state.held[Y];
    });
    if (isRepeat ? repeats++ < limit / 2 : kept < limit + limit / 2)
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
  struct Layer {
    std::unordered_map<CpuState, unsigned, StateHash> points;
    std::optional<Moves> moves; ///< For the node that follows.
  };

  void setUsage(bool isEntering);
  std::vector<unsigned> run(const CpuState& entry);
  void prune(std::vector<unsigned>& beam, std::size_t limit) const;
  unsigned pointFor(unsigned depth, const CpuState& state);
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
