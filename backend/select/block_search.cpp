#include "backend/select/block_search.h"

#include <boost/range/algorithm_ext/erase.hpp>

#include <algorithm>
#include <cmath>

namespace brisk::codegen {

BlockSearch::BlockSearch(Scene& scene, BlockId block, const Demand& demand, Tariff tariff,
                         Effort effort)
    : scene_(scene), block_(scene.function.blocks[block]), demand_(demand), tariff_(tariff),
      effort_(effort), layers_(block_.nodes.size() + 1) {}

std::vector<std::vector<BlockSearch::Ending>>
BlockSearch::explore(std::span<const CpuState> entries) {
  setUsage(true);
  std::vector<std::vector<Ending>> all;
  for (const CpuState& entry : entries) {
    std::vector<Ending>& endings = all.emplace_back();
    for (const auto [score, point] : run(entry))
      endings.push_back({points_[point].state, points_[point].cost * tariff_.unit()});
  }
  setUsage(false);
  return all;
}

Code BlockSearch::write(const CpuState& entry, const CpuState& exit) {
  setUsage(true);
  run(entry);
  std::vector<unsigned> path{layers_.back().points.at(exit)};
  while (points_[path.back()].parent != noNode)
    path.push_back(points_[path.back()].parent);
  std::ranges::reverse(path);

  Code code;
  for (unsigned depth = 0; depth + 1 < path.size(); ++depth) {
    Code trial;
    Code best;
    double bestCost = HUGE_VAL;
    movesAt(depth).forEach(points_[path[depth]].state, &trial, [&](const Emitter& emitter) {
      if (emitter.state == points_[path[depth + 1]].state && tariff_.of(emitter.price) < bestCost) {
        bestCost = tariff_.of(emitter.price);
        best = trial;
      }
    });
    code.append_range(best);
  }
  setUsage(false);
  return code;
}

/// The scene's table is shared by all blocks, so each clears its entries as it leaves.
void BlockSearch::setUsage(bool isEntering) {
  unsigned index = 0;
  const auto mark = [&](unsigned& field) { field = isEntering ? index : 0; };
  for (const NodeId id : block_.nodes) {
    ++index;
    forEachUsage(scene_, id, mark);
  }
  ++index;
  demand_.forEachUsage(scene_, block_, mark);
}

BlockSearch::Beam BlockSearch::run(const CpuState& entry) {
  ++visit_;
  Beam beam{{0, pointFor(0, entry, outlookOf(entry))}};
  points_[beam[0].point].cost = 0;
  Beam next;
  for (unsigned depth = 0; depth < block_.nodes.size(); ++depth) {
    next.clear();
    for (const auto [score, from] : beam) {
      if (points_[from].firstArc == noNode)
        expand(depth, from);
      for (unsigned arc = points_[from].firstArc; arc < points_[from].endArc; ++arc) {
        Point& to = points_[arcs_[arc].to];
        const float cost = points_[from].cost + arcs_[arc].cost;
        if (std::exchange(to.visit, visit_) != visit_)
          next.push_back({0, arcs_[arc].to});
        else if (to.cost <= cost)
          continue;
        to.cost = cost;
        to.parent = from;
      }
    }
    if (next.empty())
      throw InternalError("no recipe serves an operation");
    prune(next, depth + 1 < block_.nodes.size() ? effort_.beam : effort_.exits);
    beam = next;
  }
  return beam;
}

void BlockSearch::prune(Beam& beam, std::size_t limit) const {
  float least = HUGE_VALF;
  for (auto& [score, point] : beam) {
    score = points_[point].cost + points_[point].outlook;
    least = std::min(least, score);
  }
  boost::remove_erase_if(beam, [&](Ranked each) { return each.score > least + effort_.margin; });
  if (beam.size() <= limit)
    return;
  std::ranges::sort(beam, [](Ranked a, Ranked b) {
    return a.score != b.score ? a.score < b.score : a.point < b.point;
  });
  keepVaried(beam, limit,
             [&](Ranked each) -> const CpuState& { return points_[each.point].state; });
}

unsigned BlockSearch::pointFor(unsigned depth, const CpuState& state, float outlook) {
  const auto [entry, isNew] = layers_[depth].points.try_emplace(state, points_.size());
  if (isNew)
    points_.push_back({state, outlook});
  return entry->second;
}

/// A way that falls behind another from the same point by more than the margin would be pruned in
/// every run, so it gets no arc.
void BlockSearch::expand(unsigned depth, unsigned point) {
  SmallVector<Outcome, 32> outcomes;
  float least = HUGE_VALF;
  movesAt(depth).forEach(points_[point].state, nullptr, [&](const Emitter& emitter) {
    const Outcome& outcome = outcomes.emplace_back(
        Outcome{emitter.state, outlookOf(emitter.state),
                static_cast<float>(tariff_.of(emitter.price) / tariff_.unit())});
    least = std::min(least, outcome.cost + outcome.outlook);
  });
  points_[point].firstArc = arcs_.size();
  for (const auto& [state, outlook, cost] : outcomes)
    if (cost + outlook <= least + effort_.margin)
      arcs_.push_back({pointFor(depth + 1, state, outlook), cost});
  points_[point].endArc = arcs_.size();
}

const Moves& BlockSearch::movesAt(unsigned depth) {
  scene_.index = depth + 1;
  std::optional<Moves>& moves = layers_[depth].moves;
  return moves ? *moves : moves.emplace(scene_, block_.nodes[depth]);
}

} // namespace brisk::codegen
