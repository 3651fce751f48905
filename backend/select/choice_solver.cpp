#include "backend/select/choice_solver.h"

#include "ir/small_vector.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace brisk::codegen {

unsigned ChoiceSolver::addVariable(unsigned optionCount) {
  variables_.push_back({optionCount});
  return variables_.size() - 1;
}

void ChoiceSolver::addCosts(std::vector<unsigned> variables, std::vector<double> costs) {
  // One with no choice would tie its neighbours together for nothing.
  std::erase_if(variables, [&](unsigned each) { return variables_[each].optionCount == 1; });
  for (const unsigned variable : variables)
    variables_[variable].tables.insert(tables_.size());
  tables_.push_back({std::move(variables), std::move(costs)});
}

std::vector<unsigned> ChoiceSolver::solve(double mostWork) {
  for (unsigned variable = 0; variable < variables_.size(); ++variable)
    requeue(variable);
  const std::size_t variableCount = variables_.size();
  for (bool isDiffused = false; !queue_.empty();) {
    unsigned variable = queue_.begin()->second;
    std::vector<unsigned> involved = neighboursOf(variable);
    if (queue_.begin()->first <= mostWork || involved.empty()) {
      queue_.erase(queue_.begin());
      eliminate(variable);
    } else if (!std::exchange(isDiffused, true)) {
      constexpr unsigned sweeps = 6;
      for (unsigned sweep = 0; sweep < sweeps; ++sweep)
        for (const auto& [work, remaining] : queue_)
          diffuse(remaining);
    } else {
      involved.push_back(variable);
      variable = std::ranges::max(involved, {},
                                  [&](unsigned each) { return variables_[each].optionCount; });
      involved = neighboursOf(variable);
      queue_.erase({variables_[variable].work, variable});
      halve(variable);
    }
    for (const unsigned neighbour : involved)
      requeue(neighbour);
  }

  std::vector<unsigned> choices(variables_.size());
  for (const auto& decision : std::views::reverse(decisions_)) {
    std::size_t combination = 0;
    for (const unsigned neighbour : decision.neighbours)
      combination = combination * variables_[neighbour].optionCount + choices[neighbour];
    choices[decision.variable] = decision.best[combination];
  }
  choices.resize(variableCount);
  return choices;
}

std::vector<unsigned> ChoiceSolver::neighboursOf(unsigned variable) const {
  std::vector<unsigned> neighbours;
  for (const unsigned table : variables_[variable].tables)
    std::ranges::remove_copy(tables_[table].variables, std::back_inserter(neighbours), variable);
  std::ranges::sort(neighbours);
  neighbours.erase(std::ranges::unique(neighbours).begin(), neighbours.end());
  return neighbours;
}

/// Zero when the table does not depend on the variable.
std::size_t ChoiceSolver::strideOf(const Table& table, unsigned variable) const {
  std::size_t stride = 1;
  for (const unsigned other : std::views::reverse(table.variables)) {
    if (other == variable)
      return stride;
    stride *= variables_[other].optionCount;
  }
  return 0;
}

void ChoiceSolver::requeue(unsigned variable) {
  double& work = variables_[variable].work;
  queue_.erase({work, variable});
  work = variables_[variable].optionCount;
  // Counting stops here, or each case of a switch would go through all the others.
  constexpr double hopeless = 1e15;
  SmallVector<unsigned, 8> counted{variable};
  for (const unsigned table : variables_[variable].tables) {
    for (const unsigned other : tables_[table].variables) {
      if (!std::ranges::contains(counted, other)) {
        counted.push_back(other);
        work *= variables_[other].optionCount;
      }
    }
    if (work > hopeless)
      break;
  }
  queue_.emplace(work, variable);
}

std::vector<ChoiceSolver::Table> ChoiceSolver::takeTables(unsigned variable) {
  std::vector<Table> taken;
  for (const unsigned table : std::set(variables_[variable].tables)) {
    for (const unsigned member : tables_[table].variables)
      variables_[member].tables.erase(table);
    taken.push_back(std::move(tables_[table]));
  }
  return taken;
}

/// Goes through the neighbours' options like an odometer. A table is added to the sums as soon as
/// its own neighbours are set, so most are not read again when only the last one turns.
void ChoiceSolver::eliminate(unsigned variable) {
  Decision decision{variable, neighboursOf(variable)};
  const std::vector<unsigned>& neighbours = decision.neighbours;
  const std::vector<Table> tables = takeTables(variable);
  struct Reader {
    const double* costs;
    std::size_t ownStride;
    SmallVector<std::size_t, 4> strides; ///< Of the neighbours, up to its last.
  };
  std::vector<SmallVector<Reader, 2>> byDepth(neighbours.size() + 1);
  for (const Table& table : tables) {
    Reader reader{table.costs.data(), strideOf(table, variable)};
    for (const unsigned neighbour : neighbours)
      reader.strides.push_back(strideOf(table, neighbour));
    while (!reader.strides.empty() && reader.strides.back() == 0)
      reader.strides.pop_back();
    byDepth[reader.strides.size()].push_back(reader);
  }

  const std::size_t count = variables_[variable].optionCount;
  std::vector<double> least;
  std::vector<unsigned> options(neighbours.size());
  std::vector<double> rows((byDepth.size() + 1) * count); // Zeros, then the sums at each depth.
  const auto descend = [&](this const auto& self, std::size_t depth) -> void {
    const double* before = &rows[depth * count];
    double* const sums = &rows[(depth + 1) * count];
    if (byDepth[depth].empty())
      std::copy_n(before, count, sums);
    for (const Reader& reader : byDepth[depth]) {
      const double* costs =
          reader.costs +
          std::inner_product(reader.strides.begin(), reader.strides.end(), options.begin(), 0UZ);
      for (std::size_t option = 0; option < count; ++option)
        sums[option] = before[option] + costs[option * reader.ownStride];
      before = sums;
    }
    if (depth == neighbours.size()) {
      const double* best = std::min_element(sums, sums + count);
      least.push_back(*best);
      decision.best.push_back(best - sums);
      return;
    }
    const unsigned turns = variables_[neighbours[depth]].optionCount;
    for (options[depth] = 0; options[depth] < turns; ++options[depth])
      self(depth + 1);
  };
  descend(0);
  addCosts(neighbours, std::move(least));
  decisions_.push_back(std::move(decision));
}

/// Visits the index of each entry, in order, and the variable's option there.
void ChoiceSolver::forEachEntry(const Table& table, unsigned variable, auto&& visit) const {
  const std::size_t stride = strideOf(table, variable);
  const unsigned optionCount = variables_[variable].optionCount;
  for (std::size_t start = 0; start < table.costs.size(); start += optionCount * stride) {
    // The innermost loop must not be one of a single turn.
    if (stride == 1)
      for (unsigned option = 0; option < optionCount; ++option)
        visit(start + option, option);
    else
      for (unsigned option = 0; option < optionCount; ++option)
        for (std::size_t step = 0; step < stride; ++step)
          visit(start + option * stride + step, option);
  }
}

std::vector<double> ChoiceSolver::leastCosts(const Table& table, unsigned variable) const {
  std::vector<double> least(variables_[variable].optionCount, HUGE_VAL);
  forEachEntry(table, variable, [&](std::size_t index, unsigned option) {
    least[option] = std::min(least[option], table.costs[index]);
  });
  return least;
}

/// Shares each option's least costs equally among the variable's tables. No total changes, but each
/// table learns something of those beyond it, which makes `halve` a better judge.
void ChoiceSolver::diffuse(unsigned variable) {
  const std::set<unsigned>& tables = variables_[variable].tables;
  std::vector<std::vector<double>> leasts;
  std::vector<double> sums(variables_[variable].optionCount);
  for (const unsigned table : tables)
    std::ranges::transform(sums, leasts.emplace_back(leastCosts(tables_[table], variable)),
                           sums.begin(), std::plus());
  for (auto&& [table, changes] : std::views::zip(tables, leasts)) {
    for (auto&& [change, sum] : std::views::zip(changes, sums))
      change = sum == HUGE_VAL ? HUGE_VAL : sum / static_cast<double>(tables.size()) - change;
    std::vector<double>& costs = tables_[table].costs;
    forEachEntry(tables_[table], variable,
                 [&](std::size_t index, unsigned option) { costs[index] += changes[option]; });
  }
}

/// Puts a new variable in its place, with the options that would be best if each table could have
/// the rest its own way.
void ChoiceSolver::halve(unsigned variable) {
  std::vector<Table> tables = takeTables(variable);
  std::vector<double> sums(variables_[variable].optionCount);
  for (const Table& table : tables)
    std::ranges::transform(sums, leastCosts(table, variable), sums.begin(), std::plus());
  std::vector<unsigned> kept(sums.size());
  std::ranges::iota(kept, 0);
  std::ranges::stable_sort(kept, {}, [&](unsigned option) { return sums[option]; });
  kept.resize((kept.size() + 1) / 2);
  std::ranges::sort(kept);

  const unsigned smaller = addVariable(kept.size());
  for (Table& table : tables) {
    std::vector<double> costs;
    forEachEntry(table, variable, [&](std::size_t index, unsigned option) {
      if (std::ranges::binary_search(kept, option))
        costs.push_back(table.costs[index]);
    });
    std::ranges::replace(table.variables, variable, smaller);
    addCosts(std::move(table.variables), std::move(costs));
  }
  decisions_.push_back({variable, {smaller}, std::move(kept)});
  requeue(smaller);
}

} // namespace brisk::codegen
