#include "backend/select/choice_solver.h"

#include <catch2/catch.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <ranges>

using brisk::codegen::ChoiceSolver;

namespace {

/// Random costs between random pairs of a few variables, some of which have only one option.
class PairedChoices {
public:
  explicit PairedChoices(unsigned seed) {
    constexpr unsigned variableCount = 6, pairCount = 9;
    std::mt19937 random(seed);
    for (unsigned variable = 0; variable < variableCount; ++variable)
      solver.addVariable(optionCounts_.emplace_back(1 + random() % 4));
    while (pairs_.size() < pairCount) {
      const unsigned first = random() % variableCount;
      const unsigned second = (first + 1 + random() % (variableCount - 1)) % variableCount;
      std::vector<double> costs(std::size_t{optionCounts_[first]} * optionCounts_[second]);
      std::ranges::generate(costs, [&] { return random() % 20; });
      solver.addCosts({first, second}, costs);
      pairs_.push_back({first, second, costs});
    }
  }

  [[nodiscard]] bool allows(const std::vector<unsigned>& choices) const {
    return std::ranges::equal(choices, optionCounts_, std::less());
  }
  [[nodiscard]] double costOf(const std::vector<unsigned>& choices) const {
    double total = 0;
    for (const auto& [first, second, costs] : pairs_)
      total += costs[choices[first] * optionCounts_[second] + choices[second]];
    return total;
  }
  /// Of every way to complete the choices.
  [[nodiscard]] double leastCost(std::vector<unsigned> choices = {}) const {
    if (choices.size() == optionCounts_.size())
      return costOf(choices);
    const unsigned optionCount = optionCounts_[choices.size()];
    double least = HUGE_VAL;
    for (choices.push_back(0); choices.back() < optionCount; ++choices.back())
      least = std::min(least, leastCost(choices));
    return least;
  }

  ChoiceSolver solver;

private:
  struct Pair {
    unsigned first, second;
    std::vector<double> costs;
  };

  std::vector<unsigned> optionCounts_;
  std::vector<Pair> pairs_;
};

} // namespace

TEST_CASE("with work enough, the choices cost the least", "[choices]") {
  PairedChoices problem(GENERATE(range(0U, 40U)));
  const std::vector<unsigned> choices = problem.solver.solve(1e6);
  REQUIRE(problem.allows(choices));
  CHECK(problem.costOf(choices) == problem.leastCost());
}

TEST_CASE("with too little work, the choices are still nearly the best", "[choices]") {
  double found = 0;
  double least = 0;
  for (const unsigned seed : std::views::iota(0U, 40U)) {
    PairedChoices problem(seed);
    const std::vector<unsigned> choices = problem.solver.solve(4);
    REQUIRE(problem.allows(choices));
    found += problem.costOf(choices);
    least += problem.leastCost();
  }
  CHECK(found < 1.1 * least);
}
