#include "backend/select/choice_solver.h"

#include <algorithm>
#include <cmath>

namespace brisk::codegen {

unsigned ChoiceSolver::addVariable(unsigned optionCount) {
  variables_.push_back({optionCount});
  return variables_.size() - 1;
}

void ChoiceSolver::addCosts(std::vector<unsigned> variables, std::vector<double> costs) {
  for (const unsigned variable : variables)
    variables_[variable].tables.insert(tables_.size());
  tables_.push_back({std::move(variables), std::move(costs)});
}

std::vector<unsigned> ChoiceSolver::solve(double mostWork) {
  for (unsigned variable = 0; variable < variables_.size(); ++variable)
    requeue(variable);
  while (!queue_.empty()) {
    unsigned variable = queue_.begin()->second;
    const bool isAffordable = queue_.begin()->first <= mostWork || neighboursOf(variable).empty();
    if (!isAffordable)
      variable = std::ranges::max(neighboursOf(variable), {},
                                  [&](unsigned other) { return variables_[other].work; });
    const std::vector<unsigned> neighbours = neighboursOf(variable);
    queue_.erase({variables_[variable].work, variable});
    isAffordable ? eliminate(variable) : guess(variable);
    for (const unsigned neighbour : neighbours)
      requeue(neighbour);
  }

  std::vector<unsigned> choices(variables_.size());
  for (auto decision = decisions_.rbegin(); decision != decisions_.rend(); ++decision) {
    std::size_t combination = 0;
    for (const unsigned neighbour : decision->neighbours)
      combination = combination * variables_[neighbour].optionCount + choices[neighbour];
    choices[decision->variable] = decision->best[combination];
  }
  return choices;
}

std::vector<unsigned> ChoiceSolver::neighboursOf(unsigned variable) const {
  std::vector<unsigned> neighbours;
  for (const unsigned table : variables_[variable].tables)
    std::ranges::remove_copy(tables_[table].variables, std::back_inserter(neighbours), variable);
  std::ranges::sort(neighbours);
  neighbours.erase(std::unique(neighbours.begin(), neighbours.end()), neighbours.end());
  return neighbours;
}

/// Zero when the table does not depend on the variable.
std::size_t ChoiceSolver::strideOf(const Table& table, unsigned variable) const {
  std::size_t stride = 1;
  for (auto other = table.variables.rbegin(); other != table.variables.rend(); ++other) {
    if (*other == variable)
      return stride;
    stride *= variables_[*other].optionCount;
  }
  return 0;
}

void ChoiceSolver::requeue(unsigned variable) {
  double& work = variables_[variable].work;
  queue_.erase({work, variable});
  work = variables_[variable].optionCount;
  for (const unsigned neighbour : neighboursOf(variable))
    work *= variables_[neighbour].optionCount;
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

void ChoiceSolver::eliminate(unsigned variable) {
  Decision decision{variable, neighboursOf(variable)};
  const std::vector<unsigned>& neighbours = decision.neighbours;
  const std::vector<Table> tables = takeTables(variable);
  std::vector<std::vector<std::size_t>> strides; // For each table: the neighbours', then its own.
  for (const Table& table : tables) {
    std::vector<std::size_t>& ofTable = strides.emplace_back();
    for (const unsigned neighbour : neighbours)
      ofTable.push_back(strideOf(table, neighbour));
    ofTable.push_back(strideOf(table, variable));
  }

  std::vector<double> least;
  std::vector<unsigned> options(neighbours.size());
  std::vector<double> sums(variables_[variable].optionCount);
  for (bool hasMore = true; hasMore;) {
    std::ranges::fill(sums, 0);
    for (std::size_t table = 0; table < tables.size(); ++table) {
      const double* costs = tables[table].costs.data();
      for (std::size_t index = 0; index < options.size(); ++index)
        costs += options[index] * strides[table][index];
      const std::size_t stride = strides[table].back();
      for (std::size_t option = 0; option < sums.size(); ++option)
        sums[option] += costs[option * stride];
    }
    const auto best = std::ranges::min_element(sums);
    least.push_back(*best);
    decision.best.push_back(best - sums.begin());

    hasMore = false;
    for (std::size_t index = options.size(); !hasMore && index-- > 0;) {
      hasMore = ++options[index] < variables_[neighbours[index]].optionCount;
      options[index] = hasMore ? options[index] : 0;
    }
  }
  addCosts(neighbours, std::move(least));
  decisions_.push_back(std::move(decision));
}

/// Takes the option that would be best if each table could have the rest its own way.
void ChoiceSolver::guess(unsigned variable) {
  const unsigned optionCount = variables_[variable].optionCount;
  std::vector<Table> tables = takeTables(variable);
  std::vector<double> sums(optionCount);
  for (const Table& table : tables) {
    const std::size_t stride = strideOf(table, variable);
    std::vector<double> least(optionCount, HUGE_VAL);
    for (std::size_t index = 0; index < table.costs.size(); ++index) {
      double& entry = least[index / stride % optionCount];
      entry = std::min(entry, table.costs[index]);
    }
    std::ranges::transform(sums, least, sums.begin(), std::plus());
  }
  const unsigned option = std::ranges::min_element(sums) - sums.begin();

  for (Table& table : tables) {
    const std::size_t stride = strideOf(table, variable);
    std::vector<double> rest;
    for (std::size_t index = 0; index < table.costs.size(); ++index)
      if (index / stride % optionCount == option)
        rest.push_back(table.costs[index]);
    std::erase(table.variables, variable);
    addCosts(std::move(table.variables), std::move(rest));
  }
  decisions_.push_back({variable, {}, {option}});
}

} // namespace brisk::codegen
