#include "backend/select/order_search.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace brisk::codegen {

namespace {

/// The operations before `first`, and those from there on that `mask` has.
struct Progress {
  unsigned first = 0;
  unsigned mask = 0;

  auto operator<=>(const Progress&) const = default;
  [[nodiscard]] bool has(unsigned index) const {
    return index < first || (index - first < orderWindow && (mask >> (index - first) & 1) != 0);
  }
  [[nodiscard]] Progress with(unsigned index) const {
    const unsigned grown = mask | 1U << (index - first);
    const unsigned whole = std::countr_one(grown);
    return {first + whole, grown >> whole};
  }
};

/// Here the scene's index stays zero, and its fields count the uses that are yet to come.
class OrderSearch {
public:
  OrderSearch(Scene& scene, const MemoryOrder& memory, const OrderProblem& problem)
      : scene_(scene), problem_(problem),
        operations_(operationsOf(scene.function, problem.block, scene.program, memory)),
        fields_(operations_.size()), moves_(operations_.size()),
        leastCosts_(operations_.size(), HUGE_VALF) {}

  std::optional<std::vector<NodeId>> run() {
    if (std::all_of(operations_.begin() + 1, operations_.end(),
                    [](const Operation& operation) { return (operation.follows & 1) != 0; }))
      return std::nullopt;
    scene_.index = 0;
    for (std::size_t index = 0; index < operations_.size(); ++index)
      forEachUsage(scene_, operations_[index].nodes[0],
                   [&](unsigned& field) { ++*fields_[index].emplace_back(&field); });
    problem_.demand.forEachUsage(scene_, problem_.block, [](unsigned& field) { ++field; });

    layers_.push_back({{.state = problem_.entry}});
    while (layers_.size() <= operations_.size() && !layers_.back().empty())
      layers_.push_back(advance(layers_.back()));

    show({static_cast<unsigned>(operations_.size())});
    problem_.demand.forEachUsage(scene_, problem_.block, [](unsigned& field) { field = 0; });
    return bestOrder();
  }

private:
  struct Path {
    Progress progress;
    CpuState state;
    float cost = 0;
    float score = 0;
    unsigned parent = noNode; ///< In the layer before.
    unsigned operation = noNode;
  };

  /// Brings the scene's counts to that point.
  void show(Progress progress) {
    const unsigned end = std::min<std::size_t>(std::max(shown_.first, progress.first) + orderWindow,
                                               operations_.size());
    for (unsigned index = std::min(shown_.first, progress.first); index < end; ++index)
      if (shown_.has(index) != progress.has(index))
        for (unsigned* field : fields_[index])
          *field += progress.has(index) ? -1 : 1;
    shown_ = progress;
  }

  [[nodiscard]] bool isReady(Progress progress, unsigned index) const {
    for (unsigned earlier = progress.first; earlier < index; ++earlier)
      if (!progress.has(earlier) && (operations_[index].follows >> (index - earlier - 1) & 1) != 0)
        return false;
    return !progress.has(index);
  }

  std::vector<Path> advance(const std::vector<Path>& paths) {
    std::vector<Path> next;
    const double unit = problem_.tariff.unit();
    for (unsigned parent = 0; parent < paths.size(); ++parent) {
      const Path& path = paths[parent];
      const unsigned end =
          std::min<std::size_t>(path.progress.first + orderWindow, operations_.size());
      for (unsigned index = path.progress.first, tried = 0; index < end && tried < mostTried;
           ++index) {
        if (!isReady(path.progress, index))
          continue;
        ++tried;
        show(path.progress.with(index));
        if (!moves_[index])
          moves_[index].emplace(scene_, operations_[index].nodes[0]);
        moves_[index]->forEach(path.state, nullptr, [&](const Emitter& emitter) {
          const auto cost = static_cast<float>(problem_.tariff.of(emitter.price) / unit);
          leastCosts_[index] = std::min(leastCosts_[index], cost);
          next.push_back({shown_, emitter.state, path.cost + cost, 0, parent, index});
        });
      }
    }
    prune(next);
    return next;
  }

  /// What makes paths that have done different operations comparable: the least that those could
  /// cost, and the values that they leave waiting.
  float allowanceFor(Progress progress, unsigned from) {
    constexpr float perWaitingValue = 0.7F;
    show(progress);
    float allowance = 0;
    const unsigned end = std::min<std::size_t>(progress.first + orderWindow, operations_.size());
    for (unsigned index = from > orderWindow ? from - orderWindow : 0; index < end; ++index) {
      if (!progress.has(index))
        continue;
      allowance -= leastCosts_[index];
      if (scene_.isLive(operations_[index].nodes[0]))
        allowance += perWaitingValue;
    }
    return allowance;
  }

  void prune(std::vector<Path>& paths) {
    if (paths.empty())
      return;
    const unsigned from = std::ranges::min(paths, {}, &Path::progress).progress.first;
    std::map<Progress, float> allowances;
    for (Path& path : paths) {
      const auto [allowance, isNew] = allowances.try_emplace(path.progress);
      if (isNew)
        allowance->second = allowanceFor(path.progress, from);
      path.score = path.cost + outlookOf(path.state) + allowance->second;
    }
    constexpr float margin = 3.5F;
    const float cutoff = std::ranges::min(paths, {}, &Path::score).score + margin;
    std::erase_if(paths, [&](const Path& path) { return path.score > cutoff; });
    std::ranges::stable_sort(paths, {}, &Path::score);
    std::vector<Path> kept;
    for (const Path& path : paths) {
      std::size_t alike = 0;
      bool isRepeat = false;
      for (const Path& other : kept)
        if (other.progress == path.progress) {
          ++alike;
          isRepeat |= other.state == path.state;
        }
      if (!isRepeat && (alike < problem_.beam / 4 || layers_.size() + 2 > operations_.size()))
        kept.push_back(path);
      if (kept.size() == problem_.beam)
        break;
    }
    paths = std::move(kept);
  }

  [[nodiscard]] std::optional<std::vector<NodeId>> bestOrder() const {
    double least = problem_.costToBeat - 0.05 * problem_.tariff.unit();
    unsigned best = noNode;
    for (unsigned index = 0; index < layers_.back().size(); ++index) {
      const Path& path = layers_.back()[index];
      if (const double cost = path.cost * problem_.tariff.unit() + problem_.exitCost(path.state);
          cost < least) {
        least = cost;
        best = index;
      }
    }
    if (best == noNode)
      return std::nullopt;
    std::vector<NodeId> order;
    for (std::size_t depth = operations_.size(); depth > 0; --depth) {
      const Path& path = layers_[depth][best];
      const std::span<const NodeId> nodes = operations_[path.operation].nodes;
      order.insert(order.end(), nodes.rbegin(), nodes.rend());
      best = path.parent;
    }
    std::ranges::reverse(order);
    return order;
  }

  static constexpr unsigned mostTried = 6; ///< Of the operations that are ready.

  Scene& scene_;
  const OrderProblem& problem_;
  std::vector<Operation> operations_;
  std::vector<std::vector<unsigned*>> fields_;
  std::vector<std::optional<Moves>> moves_;
  std::vector<float> leastCosts_;
  std::vector<std::vector<Path>> layers_;
  Progress shown_;
};

} // namespace

std::optional<std::vector<NodeId>> findBetterOrder(Scene& scene, const MemoryOrder& memory,
                                                   const OrderProblem& problem) {
  return OrderSearch(scene, memory, problem).run();
}

} // namespace brisk::codegen
