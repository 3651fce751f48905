#include "backend/split/switch.h"

#include <algorithm>
#include <cmath>

namespace brisk::codegen {

namespace {

/// Neighbouring values that go the same way.
struct Run {
  unsigned first, last;
  Way way;
};

double chanceOf(std::span<const Run> runs) {
  double chance = 0;
  for (const Run& run : runs)
    chance += run.way.chance;
  return chance;
}

class ByteSwitch {
public:
  ByteSwitch(ByteBuilder& builder, NodeId value, BlockId otherwise, double frequency,
             const SwitchPrices& prices)
      : builder_(builder), value_(value), otherwise_(otherwise), frequency_(frequency),
        prices_(prices) {}

  /// The runs cover every value that can get here.
  void decide(std::span<const Run> runs) {
    if (runs.size() == 1)
      return builder_.jump(runs[0].way.block);
    std::vector<Run> cases;
    std::ranges::copy_if(runs, std::back_inserter(cases),
                         [&](const Run& run) { return run.way.block != otherwise_; });
    const auto count = static_cast<double>(cases.size());
    const double runCount = frequency_ * chanceOf(runs);
    const auto cost = [&](double cycles, double bytes) {
      return runCount * cycles + prices_.byte * bytes;
    };
    const double tree = cost(6.5 * std::log2(count + 1), 5 * count + 2);
    const double table =
        cost(prices_.dispatchCycles, 2 * (cases.back().last - cases.front().first + 1) + 17);
    const bool areSingles =
        std::ranges::all_of(cases, [](const Run& run) { return run.first == run.last; });
    const double chain = areSingles ? cost(2 * count + 3, 4 * count) : HUGE_VAL;

    if (chain <= std::min(tree, table))
      testEach(cases, chanceOf(runs), cases.size() == runs.size());
    else if (table < tree)
      dispatch(runs);
    else
      divideAt(runs, median(runs));
  }

private:
  void testEach(std::vector<Run> cases, double chance, bool coversAll) {
    std::ranges::stable_sort(cases, std::greater(), [](const Run& run) { return run.way.chance; });
    const BlockId last = coversAll ? cases.back().way.block : otherwise_;
    cases.resize(cases.size() - (coversAll ? 1 : 0));
    // Zero needs no `cmp` if it comes first.
    std::ranges::stable_partition(cases, [](const Run& run) { return run.first == 0; });
    for (const Run& run : cases) {
      chance = std::max(chance - run.way.chance, 0.0);
      const BlockId next = &run == &cases.back() ? last : addBlock(chance);
      builder_.compare(value_, run.first, {next, chance / 2}, run.way, {next, chance / 2});
      builder_.block = next;
    }
  }

  void dispatch(std::span<const Run> runs) {
    if (runs.back().way.block == otherwise_ && runs.back().last - runs.back().first > 1)
      return divide(runs, runs.size() - 1, runs.size() - 1, &ByteSwitch::dispatch);
    if (runs.front().way.block == otherwise_ && runs.front().last - runs.front().first > 1)
      return divide(runs, 1, 1, &ByteSwitch::dispatch);
    std::vector<Way> ways;
    for (const Run& run : runs)
      ways.insert(ways.end(), run.last - run.first + 1,
                  {run.way.block, run.way.chance / (run.last - run.first + 1)});
    builder_.terminate(ByteOp::Dispatch, {value_}, ways);
    builder_.function[builder_.function.blocks[builder_.block].nodes.back()].location.offset =
        -static_cast<int>(runs.front().first);
  }

  [[nodiscard]] std::size_t median(std::span<const Run> runs) const {
    const double half = chanceOf(runs) / 2;
    std::size_t middle = 1;
    double below = runs[0].way.chance + runs[1].way.chance;
    while (middle + 1 < runs.size() && below < half)
      below += runs[++middle].way.chance;
    return middle + 1 < runs.size() && runs[middle].way.block == otherwise_ ? middle + 1 : middle;
  }

  /// One `cmp` also picks out a run of one value.
  void divideAt(std::span<const Run> runs, std::size_t pivot) {
    const bool isSingle = runs[pivot].first == runs[pivot].last && pivot + 1 < runs.size();
    divide(runs, pivot, isSingle ? pivot + 1 : pivot, &ByteSwitch::decide);
  }

  void divide(std::span<const Run> runs, std::size_t pivot, std::size_t above,
              void (ByteSwitch::*settle)(std::span<const Run>)) {
    const std::array parts{runs.first(pivot), runs.subspan(above)};
    std::array<Way, 2> ways{};
    for (std::size_t side = 0; side < 2; ++side) {
      const double chance = chanceOf(parts[side]);
      ways[side] = {parts[side].size() == 1 ? parts[side][0].way.block : addBlock(chance), chance};
    }
    builder_.compare(value_, runs[pivot].first, ways[0],
                     above > pivot ? runs[pivot].way : Way{ways[1].block, 0}, ways[1]);
    for (std::size_t side = 0; side < 2; ++side)
      if (parts[side].size() > 1) {
        builder_.block = ways[side].block;
        (this->*settle)(parts[side]);
      }
  }

  BlockId addBlock(double chance) { return builder_.function.addBlock(frequency_ * chance); }

  ByteBuilder& builder_;
  NodeId value_;
  BlockId otherwise_;
  double frequency_;
  SwitchPrices prices_;
};

/// Fills the gaps between the cases, and joins neighbours that go the same way.
std::vector<Run> runsOf(const std::map<unsigned, Way>& ways, ByteFacts facts,
                        std::optional<Way> otherwise) {
  std::vector<Run> runs;
  for (unsigned value = facts.min; value <= facts.max; ++value) {
    std::optional<Way> way;
    if (const auto found = ways.find(value); found != ways.end())
      way = found->second;
    else if (otherwise)
      way = {otherwise->block, otherwise->chance / (facts.max - facts.min + 1)};
    if (!way)
      continue;
    if (!runs.empty() && runs.back().way.block == way->block) {
      runs.back().last = value;
      runs.back().way.chance += way->chance;
    } else {
      if (!runs.empty())
        runs.back().last = value - 1;
      runs.push_back({value, value, *way});
    }
  }
  return runs;
}

} // namespace

void lowerSwitch(ByteBuilder& builder, Bytes value, const std::vector<SwitchCase>& cases,
                 std::optional<Way> otherwise, const SwitchPrices& prices) {
  const BlockId start = builder.block;
  const NodeId top = value.back();
  value.pop_back();
  std::map<unsigned, std::vector<SwitchCase>> groups;
  double total = otherwise ? otherwise->chance : 0;
  for (const SwitchCase& item : cases) {
    groups[item.value[value.size()]].push_back(item);
    total += item.way.chance;
  }
  const double frequency = builder.function.blocks[start].frequency / std::max(total, 1e-9);

  std::map<unsigned, Way> ways;
  for (const auto& [byte, group] : groups) {
    Way& way = ways[byte] = group[0].way;
    if (value.empty())
      continue;
    for (const SwitchCase& item : std::span(group).subspan(1))
      way.chance += item.way.chance;
    builder.block = way.block = builder.function.addBlock(frequency * way.chance);
    lowerSwitch(builder, value, group, otherwise, prices);
  }
  builder.block = start;
  const std::vector<Run> runs = runsOf(ways, builder.function[top].facts, otherwise);
  if (runs.empty())
    return builder.terminate(ByteOp::Unreachable, {});
  ByteSwitch(builder, top, otherwise ? otherwise->block : noNode, frequency, prices).decide(runs);
}

} // namespace brisk::codegen
