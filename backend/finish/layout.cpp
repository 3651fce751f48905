#include "backend/finish/layout.h"

#include <algorithm>
#include <numeric>

namespace brisk::codegen {

namespace {

using Order = std::vector<unsigned>;

/// Joins blocks into chains along edges, those that save the most first.
std::vector<unsigned> chainBlocks(const MachineFunction& function, double bytePrice) {
  const std::vector<MachineBlock>& blocks = function.blocks;
  const std::vector<unsigned> order = reversePostorder(function.controlFlow());
  std::vector<unsigned> rank(blocks.size());
  for (unsigned index = 0; index < order.size(); ++index)
    rank[order[index]] = index;

  struct Link {
    unsigned from, to;
    double saving;
  };
  std::vector<Link> links;
  for (const unsigned id : order) {
    const MachineBlock& block = blocks[id];
    if (block.taken == noNode) {
      if (block.next != noNode)
        links.push_back({id, block.next, 3 * (block.frequency + bytePrice)});
      continue;
    }
    // Falling through saves a cycle, and spares the rarer way a jump. A loop's branch back stays.
    const double rarer = std::min(block.takenChance, 1 - block.takenChance);
    for (const auto& [target, chance] :
         {std::pair(block.next, 1 - block.takenChance), {block.taken, block.takenChance}})
      if (rank[target] > rank[id])
        links.push_back({id, target, block.frequency * (chance + 2 * rarer) + bytePrice});
  }
  std::ranges::stable_sort(links, std::greater(), &Link::saving);

  std::vector<unsigned> following(blocks.size(), noNode);
  std::vector<char> hasLeader(blocks.size());
  std::vector<unsigned> otherEnd(blocks.size()); // Of the chain, for a block at one of its ends.
  std::ranges::iota(otherEnd, 0);
  for (const Link& link : links) {
    if (following[link.from] != noNode || hasLeader[link.to] != 0 || link.to == 0 ||
        otherEnd[link.from] == link.to)
      continue;
    following[link.from] = link.to;
    hasLeader[link.to] = 1;
    const unsigned head = otherEnd[link.from];
    const unsigned tail = otherEnd[link.to];
    otherEnd[head] = tail;
    otherEnd[tail] = head;
  }

  std::vector<unsigned> layout;
  for (const unsigned head : order)
    for (unsigned id = hasLeader[head] == 0 ? head : noNode; id != noNode; id = following[id])
      layout.push_back(id);
  return layout;
}

/// Chaining knows nothing of distances, and leaves a loop's rarer arms beyond a branch's reach.
/// This moves runs of blocks nearer to the branches and jumps that lead to them, by true cost.
class Refinement {
public:
  Refinement(const MachineFunction& function, const std::vector<int>& sizes, double bytePrice,
             bool hasBra)
      : blocks_(function.blocks), sizes_(sizes), bytePrice_(bytePrice), hasBra_(hasBra),
        starts_(blocks_.size()) {}

  std::vector<PlacedBlock> improve(Order order) {
    order_ = std::move(order);
    cost_ = place(order_);
    for (bool hasImproved = true; hasImproved;) {
      hasImproved = false;
      for (const auto& [from, to] : detours())
        hasImproved |= work_ < mostWork && bringTogether(from, to);
    }
    place(order_);
    relayBranches();
    return placed_;
  }

private:
  static constexpr std::size_t mostWork = 400000; ///< In blocks placed.
  static constexpr std::ptrdiff_t neighbourhood = 10;

  /// Fills `placed_`, and returns what its branches and jumps cost.
  double place(const Order& order) {
    work_ += order.size();
    placed_.clear();
    for (std::size_t index = 0; index < order.size(); ++index)
      placed_.push_back(
          shortestExit(order[index], index + 1 < order.size() ? order[index + 1] : noNode));
    while (lengthenBranches()) {
    }
    double cost = 0;
    for (const PlacedBlock& block : placed_)
      cost += costOf(block);
    return cost;
  }

  [[nodiscard]] PlacedBlock shortestExit(unsigned id, unsigned following) const {
    const MachineBlock& block = blocks_[id];
    PlacedBlock placed{id, block.branch, block.taken, block.next};
    if (placed.taken != noNode &&
        (placed.taken == following || (placed.jump != following && block.takenChance < 0.5)))
      invert(placed);
    if (placed.jump == following)
      placed.jump = noNode;
    placed.jumpsByBranch = (hasBra_ || placed.taken != noNode) && placed.jump != noNode;
    return placed;
  }

  static void invert(PlacedBlock& placed) {
    std::swap(placed.taken, placed.jump);
    placed.branch = oppositeBranch(placed.branch);
  }

  bool lengthenBranches() {
    int address = 0;
    for (const PlacedBlock& placed : placed_) {
      starts_[placed.block] = address;
      address += sizes_[placed.block] + placed.exitSize();
    }
    const auto reaches = [&](int from, unsigned target) {
      return starts_[target] - from >= -128 && starts_[target] - from <= 127;
    };
    bool hasGrown = false;
    for (PlacedBlock& placed : placed_) {
      const int afterBranch = starts_[placed.block] + sizes_[placed.block] + 2;
      if (placed.taken != noNode && !placed.isLong && !reaches(afterBranch, placed.taken)) {
        hasGrown = true;
        if (std::exchange(placed.jumpsByBranch, false))
          invert(placed);
        else
          placed.isLong = true;
      } else if (placed.jumpsByBranch &&
                 !reaches(afterBranch + (placed.taken != noNode ? 2 : 0), placed.jump)) {
        hasGrown = true;
        placed.jumpsByBranch = false;
      }
    }
    return hasGrown;
  }

  /// This only shortens code, so what was in reach stays so.
  void relayBranches() {
    std::map<unsigned, std::vector<PlacedBlock*>> byTarget;
    for (PlacedBlock& placed : placed_)
      byTarget[placed.farTarget()].push_back(&placed);
    for (PlacedBlock& placed : placed_) {
      const MachineBlock& block = blocks_[placed.block];
      const double chance = block.chanceOf(placed.taken);
      if (!placed.isLong || placed.isRelay || block.frequency * (2 * chance - 1) > 3 * bytePrice_)
        continue;
      const int from = starts_[placed.block] + sizes_[placed.block] + 2;
      const auto endOf = [&](const PlacedBlock* other) {
        return starts_[other->block] + sizes_[other->block] + other->exitSize();
      };
      const std::vector<PlacedBlock*>& others = byTarget[placed.taken];
      const auto relay = std::ranges::find_if(others, [&](const PlacedBlock* other) {
        return other != &placed && other->relay == noNode &&
               std::abs(endOf(other) - 3 - from) <= 127;
      });
      if (relay == others.end())
        continue;
      (*relay)->isRelay = true;
      placed.relay = (*relay)->block;
      placed.isLong = false;
    }
  }

  [[nodiscard]] double costOf(const PlacedBlock& placed) const {
    const MachineBlock& block = blocks_[placed.block];
    double cycles = placed.jump != noNode ? 3 : 0;
    if (placed.taken != noNode) {
      const double chance = block.chanceOf(placed.taken);
      cycles = chance * (placed.isLong ? 5 : 3) + (1 - chance) * (cycles + (placed.isLong ? 3 : 2));
    }
    return block.frequency * cycles + bytePrice_ * placed.exitSize();
  }

  /// The edges that take a jump, dearest first.
  std::vector<std::pair<unsigned, unsigned>> detours() {
    place(order_);
    std::vector<PlacedBlock> byCost = placed_;
    std::ranges::stable_sort(byCost, std::greater(),
                             [&](const PlacedBlock& placed) { return costOf(placed); });
    std::vector<std::pair<unsigned, unsigned>> edges;
    for (const PlacedBlock& placed : byCost) {
      if (placed.isLong)
        edges.emplace_back(placed.block, placed.taken);
      if (placed.jump != noNode)
        edges.emplace_back(placed.block, placed.jump);
    }
    return edges;
  }

  /// Whether the block before this position goes on to the one at it.
  [[nodiscard]] bool isJoined(std::ptrdiff_t position) const {
    if (position == std::ssize(order_))
      return false;
    const MachineBlock& before = blocks_[order_[position - 1]];
    return before.next == order_[position] || before.taken == order_[position];
  }

  bool bringTogether(unsigned from, unsigned to) {
    const std::ptrdiff_t source = std::ranges::find(order_, from) - order_.begin();
    const std::ptrdiff_t target = std::ranges::find(order_, to) - order_.begin();
    std::ptrdiff_t start = source;
    while (start > 0 && isJoined(start))
      --start;
    std::ptrdiff_t end = target + 1;
    while (isJoined(end))
      ++end;
    return moveNear(target, end, source + 1) || moveNear(start, source + 1, target) ||
           (end > target + 1 && moveNear(target, target + 1, source + 1));
  }

  /// Tries the run from `start` up to `end` at `goal`, and in the gaps around it.
  bool moveNear(std::ptrdiff_t start, std::ptrdiff_t end, std::ptrdiff_t goal) {
    Order best;
    const std::ptrdiff_t last = std::min(goal + neighbourhood, std::ssize(order_));
    for (std::ptrdiff_t gap = std::max<std::ptrdiff_t>(goal - neighbourhood, 1);
         start > 0 && gap <= last; ++gap) {
      // Cutting in where control flows straight on costs a jump, so that must be rarer.
      if ((gap >= start && gap <= end) ||
          (gap != goal && isJoined(gap) &&
           std::min(blocks_[order_[gap - 1]].frequency, blocks_[order_[gap]].frequency) >=
               blocks_[order_[goal - (goal > 0 ? 1 : 0)]].frequency))
        continue;
      Order trial = order_;
      const auto at = [&](std::ptrdiff_t position) { return trial.begin() + position; };
      if (gap < start)
        std::rotate(at(gap), at(start), at(end));
      else
        std::rotate(at(start), at(end), at(gap));
      if (const double cost = place(trial); cost < cost_ * (1 - 1e-9)) {
        cost_ = cost;
        best = std::move(trial);
      }
    }
    if (best.empty())
      return false;
    order_ = std::move(best);
    return true;
  }

  const std::vector<MachineBlock>& blocks_;
  const std::vector<int>& sizes_;
  double bytePrice_;
  bool hasBra_;
  Order order_;
  double cost_ = 0;
  std::vector<PlacedBlock> placed_;
  std::vector<int> starts_;
  std::size_t work_ = 0;
};

} // namespace

unsigned PlacedBlock::farTarget() const {
  if (jump != noNode)
    return jumpsByBranch || isLong ? noNode : jump;
  return isLong ? taken : noNode;
}

int PlacedBlock::exitSize() const {
  const int branchSize = isLong ? 5 : 2;
  const int jumpSize = jumpsByBranch ? 2 : 3;
  return (taken != noNode ? branchSize : 0) + (jump != noNode ? jumpSize : 0);
}

std::vector<PlacedBlock> layOut(const MachineFunction& function, const std::vector<int>& sizes,
                                double bytePrice, bool hasBra) {
  return Refinement(function, sizes, bytePrice, hasBra).improve(chainBlocks(function, bytePrice));
}

} // namespace brisk::codegen
