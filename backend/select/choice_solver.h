/// Picks one option for each variable so that costs between pairs of them add up to the least.
///
/// Variables are eliminated one by one, which is exact while the tables stay small, as they do
/// for structured control flow. When none can go, one that is in the way loses the worse
/// half of its options.
#pragma once

#include <set>
#include <vector>

namespace brisk::codegen {

class ChoiceSolver {
public:
  unsigned addVariable(unsigned optionCount);
  /// `costs` has an entry for each combination of options, with the last variable's varying
  /// fastest.
  void addCosts(std::vector<unsigned> variables, std::vector<double> costs);
  /// `mostWork` bounds the combinations tried to eliminate one variable.
  std::vector<unsigned> solve(double mostWork);

private:
  struct Table {
    std::vector<unsigned> variables;
    std::vector<double> costs;
  };
  struct Variable {
    unsigned optionCount;
    std::set<unsigned> tables;
    double work = 0;
  };
  /// The best option of a variable for each combination of its neighbours'.
  struct Decision {
    unsigned variable;
    std::vector<unsigned> neighbours;
    std::vector<unsigned> best;
  };

  [[nodiscard]] std::vector<unsigned> neighboursOf(unsigned variable) const;
  [[nodiscard]] std::size_t strideOf(const Table& table, unsigned variable) const;
  void requeue(unsigned variable);
  std::vector<Table> takeTables(unsigned variable);
  void eliminate(unsigned variable);
  /// For each option, the least that the table can cost with it.
  [[nodiscard]] std::vector<double> leastCosts(const Table& table, unsigned variable) const;
  void forEachEntry(const Table& table, unsigned variable, auto&& visit) const;
  void diffuse(unsigned variable);
  void halve(unsigned variable);

  std::vector<Variable> variables_;
  std::vector<Table> tables_;
  std::set<std::pair<double, unsigned>> queue_; ///< By the work that eliminating each would take.
  std::vector<Decision> decisions_;
};

} // namespace brisk::codegen
