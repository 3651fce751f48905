#include "backend/homes/eviction.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

auto positionsOf(const LiveRange& range) {
  return range.segments() | std::views::transform([](const LiveRange::Segment& segment) {
           return std::views::iota(segment.start, segment.end);
         }) |
         std::views::join;
}

} // namespace

std::set<NodeId> chooseEvicted(const ByteFunction& function, const Liveness& liveness,
                               unsigned mostHeld, const FrameContents& contents) {
  // Two nodes' worth of positions. To store such a value and load it again would free nothing.
  constexpr long brief = 4;
  const std::vector<std::vector<NodeId>> users = function.users();
  const auto frequencyOf = [&](NodeId id) { return function.blocks[function[id].block].frequency; };
  std::map<unsigned, unsigned> pressure; // By position.
  std::vector<std::pair<double, NodeId>> candidates;
  for (const NodeId id : liveness.nodes()) {
    const Node& node = function[id];
    long length = 0;
    for (const unsigned position : positionsOf(liveness.rangeOf(id))) {
      ++pressure[position];
      ++length;
    }
    // Until the prologue has run, the frame can take only what that pushes.
    const bool comesTooSoon =
        node.block == 0 && !std::ranges::contains(contents.pushable, id) &&
        (node.op == ByteOp::Parameter ||
         (contents.prologueEnd != noNode &&
          liveness.positionOf(id) <= liveness.positionOf(contents.prologueEnd)));
    if (length <= brief || comesTooSoon)
      continue;
    double accesses = frequencyOf(id);
    for (const NodeId user : users[id])
      accesses += frequencyOf(user);
    candidates.emplace_back(accesses / static_cast<double>(length), id);
  }

  std::ranges::sort(candidates);
  std::set<NodeId> evicted;
  for (const NodeId id : candidates | std::views::values) {
    auto positions = positionsOf(liveness.rangeOf(id));
    if (std::ranges::none_of(positions, [&](unsigned at) { return pressure[at] > mostHeld; }))
      continue;
    evicted.insert(id);
    for (const unsigned position : positions)
      --pressure[position];
  }
  return evicted;
}

} // namespace brisk::codegen
