/// A local search over sets of candidates. A set is priced by walking one iteration and meeting
/// each need in the cheapest way, given how far each variable has been stepped by then.
#include "transform/loop/induction/plan.h"
#include "ir/address.h"

#include <algorithm>
#include <limits>

namespace brisk::loop {

namespace {

using Role = Need::Role;
using Set = std::vector<std::size_t>;

constexpr unsigned mostMoves = 12;
constexpr Cost reload{2, 3};       ///< Of an index that is not in the register that it needs.
constexpr Cost stepInMemory{1, 3}; ///< Over a step in a register.

constexpr double cyclesOfLostFold = 0.6; ///< For each move of an index between accesses.
constexpr long longestMove = 4;
constexpr double cyclesWithoutSpare = 2; ///< For a value that has no register to wait in.

/// The index registers that the loop's other work takes.
struct Pressure {
  bool takesY = false;
  int taken = 0;
  bool carriesValues = false; ///< Such as a total, which would like X to wait in.
};

Pressure pressureIn(const Problem& problem) {
  if (problem.nest.oftenEntersInnerLoop(problem.loop) || containsCall(problem.loop))
    return {true, 2};
  Pressure pressure;
  bool indexesTable = false;
  for (const Instruction* access : instructionsOf(problem.loop)) {
    if (!isAccess(*access) || problem.nest.isSeldom(access->block(), problem.loop) ||
        std::ranges::contains(problem.moving, access->pointer()))
      continue;
    const SplitAddress address = splitAddress(access->pointer());
    const bool isStatic = hasStaticBase(address);
    pressure.takesY = pressure.takesY || !isStatic;
    indexesTable = indexesTable || (isStatic && !address.terms.empty());
  }
  pressure.taken = pressure.takesY || indexesTable ? 1 : 0;
  pressure.carriesValues =
      std::ranges::any_of(problem.loop.header()->phis(), [&](Instruction* phi) {
        return !std::ranges::contains(problem.moving, phi);
      });
  return pressure;
}

/// What does not depend on the set being priced.
class Catalogue {
public:
  Catalogue(Problem& problem, Expander& expander)
      : problem(problem), pressure(pressureIn(problem)), price(priceOfByte(problem.nest.context)),
        entries(problem.nest.runs(problem.loop.preheader())),
        iterations(problem.nest.runs(problem.loop.latch())), expander_(expander) {
    const Instruction& entry = *problem.loop.preheader()->terminator();
    for (const Candidate& candidate : problem.candidates) {
      const Cost start =
          expander.estimate(candidate.expr->start(), entry, candidate.base != nullptr);
      const Cost step = expander.estimate(candidate.expr->step(), entry);
      const Cost assignment =
          candidate.isByte() ? Cost{2, 2} : Cost{4, 5} * (candidate.expr->bits / 8);
      startCosts.push_back(
          weigh(start.bytes != 0 ? start + step + Cost{1, 1} : assignment + step, entries));
    }
    for (const Need& need : problem.needs)
      closedForms.push_back(supplyClosedForm(problem, expander, need));
  }

  [[nodiscard]] double weigh(const Cost& cost, double runs) const {
    return cost.cycles * runs + cost.bytes * price;
  }

  const std::optional<Supply>& supply(std::size_t need, std::size_t candidate, Shift shift,
                                      bool asTest) {
    const auto [entry, isNew] = supplies_.try_emplace({need, candidate, shift, asTest});
    if (isNew)
      entry->second = (asTest ? supplyTest : supplyValue)(problem, expander_, problem.needs[need],
                                                          problem.candidates[candidate], shift);
    return entry->second;
  }

  Problem& problem;
  Pressure pressure;
  double price, entries, iterations;
  std::vector<double> startCosts;
  std::vector<std::optional<Supply>> closedForms;

private:
  Expander& expander_;
  std::map<std::tuple<std::size_t, std::size_t, Shift, bool>, std::optional<Supply>> supplies_;
};

/// Whether a byte index may move to and fro between accesses, in place of a pointer for each.
/// A move that looks free may leave the next access a dear one, so both ways are priced.
enum class Moves : std::uint8_t { Free, None };

/// One iteration with one set of variables.
class Walk {
public:
  Walk(Catalogue& catalogue, const Set& set, Moves moves)
      : catalogue_(catalogue), problem_(catalogue.problem), moves_(moves) {
    for (const std::size_t candidate : set)
      variables_.push_back({candidate, fullStep(problem_.candidates[candidate])});
    for (std::size_t need = 0; need < problem_.needs.size(); ++need) {
      if (problem_.needs[need].isAfterStep)
        finishSteps();
      meet(need);
    }
    finishSteps();
    for (const Variable& variable : variables_)
      cost += catalogue_.startCosts[variable.candidate];
    chargeForRegisters();
  }

  [[nodiscard]] Plan plan() const {
    Plan plan;
    for (const Choice& choice : choices_)
      plan.push_back({*choice.supply, choice.variable != nullptr ? choice.variable->candidate : 0,
                      choice.shift});
    return plan;
  }

  unsigned unmetNeeds = 0;
  double cost = 0;
  bool hasMoved = false;

private:
  struct Variable {
    std::size_t candidate;
    Shift step;
    Shift shift = 0;
    double indexing = 0, indirect = 0; ///< What it would cost to reload it for its accesses.
  };
  struct Choice {
    const Supply* supply = nullptr;
    Variable* variable = nullptr;
    Shift shift = 0;
    double cost = std::numeric_limits<double>::infinity();
    double detour = 0; ///< What the move adds to all the iteration's steps.
  };

  [[nodiscard]] const Candidate& candidateOf(const Variable& variable) const {
    return problem_.candidates[variable.candidate];
  }

  void finishSteps() {
    for (Variable& variable : variables_) {
      cost += catalogue_.weigh(stepCost(candidateOf(variable), variable.step - variable.shift),
                               catalogue_.iterations);
      variable.shift = variable.step;
    }
  }

  [[nodiscard]] bool isReady(const Supply& supply) const {
    return std::ranges::contains(ready_, supply.rest);
  }

  [[nodiscard]] bool isDerived(std::size_t need, const Choice& choice) const {
    const Block* block = problem_.needs[need].position->block();
    for (std::size_t earlier = 0; earlier < need; ++earlier) {
      const Choice& other = choices_[earlier];
      if (other.variable == choice.variable && other.shift == choice.shift &&
          other.supply->derived == choice.supply->derived &&
          problem_.nest.dominators().dominates(problem_.needs[earlier].position->block(), block))
        return true;
    }
    return false;
  }

  void offer(std::size_t index, Choice choice, Choice& best) const {
    const Need& need = problem_.needs[index];
    const Supply& supply = *choice.supply;
    if (!supply.isBaseSafe && !isReady(supply))
      return;
    choice.cost = catalogue_.weigh(supply.each, need.runs);
    if (!isReady(supply))
      choice.cost += catalogue_.weigh(supply.setUp,
                                      need.role == Role::Result ? need.runs : catalogue_.entries);
    if (supply.derivation.bytes != 0 && !isDerived(index, choice))
      choice.cost += catalogue_.weigh(supply.derivation, need.runs);
    if (choice.variable != nullptr && choice.shift != choice.variable->shift) {
      const Variable& variable = *choice.variable;
      const double move = catalogue_.weigh(
          stepCost(candidateOf(variable), choice.shift - variable.shift), need.runs);
      const bool isOnTheWay = std::minmax(variable.shift, variable.step).first <= choice.shift &&
                              choice.shift <= std::minmax(variable.shift, variable.step).second;
      choice.cost += need.isInSequence ? move : 2 * move;
      // Of two ways that cost the same, a byte takes the shorter move and a pointer the earlier.
      const double refund = candidateOf(variable).isByte() ? 0.99 : 1.01;
      choice.detour = !need.isInSequence ? 0 : isOnTheWay ? -move * refund : move;
    }
    if (choice.cost + choice.detour < best.cost + best.detour)
      best = choice;
  }

  /// Stepping early saves an addition when the need is for the next value, unless a later one is
  /// still for this one.
  [[nodiscard]] bool mayStepAt(std::size_t index, const Supply& stepped) const {
    const Need& need = problem_.needs[index];
    const auto isBehind = [&](const Need& later) {
      const auto gap = constantDifference(later.expr, need.expr);
      return gap && later.role != Role::Result &&
             (later.role == Role::Address ? *gap < 0 : *gap != 0);
    };
    return need.isInSequence && stepped.rest->equals(0) &&
           std::none_of(problem_.needs.begin() + index, problem_.needs.end(), isBehind);
  }

  /// The small moves of a byte index that let an access use a pointer that is already there.
  [[nodiscard]] std::vector<Shift> movesFor(const Variable& variable, const Supply& unmoved) const {
    std::vector<scev::Expr> pointers = ready_;
    pointers.push_back(unmoved.rest->variablePart);
    std::vector<Shift> shifts;
    for (const scev::Expr pointer : pointers)
      if (const auto gap = constantDifference(unmoved.rest, pointer);
          gap && *gap != 0 && abs(*gap) <= longestMove)
        shifts.push_back(variable.shift + gap->get_si());
    return shifts;
  }

  void offerFrom(std::size_t index, Variable& variable, Choice& best) {
    const Need& need = problem_.needs[index];
    const auto supplyAt = [&](Shift shift, bool asTest = false) {
      const std::optional<Supply>& supply =
          catalogue_.supply(index, variable.candidate, shift, asTest);
      return supply ? &*supply : nullptr;
    };
    if (const Supply* test = need.role == Role::Test ? supplyAt(variable.shift, true) : nullptr)
      offer(index, {test, &variable, variable.shift}, best);
    const Supply* unmoved = need.mustReplaceTest ? nullptr : supplyAt(variable.shift);
    if (unmoved == nullptr)
      return;
    offer(index, {unmoved, &variable, variable.shift}, best);
    if (need.role == Role::Address && candidateOf(variable).isByte()) {
      if (unmoved->isIndirect && unmoved->ratio == 1 && moves_ == Moves::Free)
        for (const Shift shift : movesFor(variable, *unmoved))
          if (const Supply* moved = supplyAt(shift))
            offer(index, {moved, &variable, shift}, best);
    } else if (variable.shift != variable.step) {
      if (const Supply* stepped = supplyAt(variable.step); stepped && mayStepAt(index, *stepped))
        offer(index, {stepped, &variable, variable.step}, best);
    }
  }

  void meet(std::size_t index) {
    const Need& need = problem_.needs[index];
    Choice best;
    if (const std::optional<Supply>& closed = catalogue_.closedForms[index])
      offer(index, {&*closed}, best);
    for (Variable& variable : variables_)
      offerFrom(index, variable, best);
    if (best.supply == nullptr)
      ++unmetNeeds;
    else
      cost += best.cost;
    choices_.push_back(best);
    if (best.variable == nullptr)
      return;
    if (need.role != Role::Result && !isReady(*best.supply))
      ready_.push_back(best.supply->rest);
    // The back end can no longer fold an earlier load into a later operation.
    if (need.role == Role::Address && best.shift != best.variable->shift &&
        candidateOf(*best.variable).isByte()) {
      cost += need.runs * cyclesOfLostFold;
      hasMoved = true;
    }
    if (need.isInSequence)
      best.variable->shift = best.shift;
    if (need.role != Role::Address)
      return;
    if (!candidateOf(*best.variable).isByte())
      takesY_ = true;
    else
      (best.supply->isIndirect ? best.variable->indirect : best.variable->indexing) +=
          catalogue_.weigh(reload, need.runs);
  }

  /// X and Y go to the bytes that gain most from them. Only Y can index through a pointer.
  void chargeForRegisters() {
    std::vector<const Variable*> bytes;
    for (const Variable& variable : variables_)
      if (candidateOf(variable).isByte())
        bytes.push_back(&variable);
    std::ranges::stable_sort(bytes, std::greater{},
                             [](const Variable* each) { return each->indexing + each->indirect; });
    bool isYTaken = takesY_ || catalogue_.pressure.takesY;
    int free = 2 - std::max(catalogue_.pressure.taken, isYTaken ? 1 : 0);
    for (const Variable* variable : bytes) {
      const bool needsY = variable->indirect > 0;
      if (free > 0 && !(needsY && isYTaken)) {
        if (--free == 0 && catalogue_.pressure.carriesValues)
          cost += cyclesWithoutSpare * catalogue_.iterations;
        isYTaken = isYTaken || needsY;
        continue;
      }
      const double once = catalogue_.weigh(reload, catalogue_.iterations);
      const double reloads = variable->indexing + variable->indirect;
      const Cost wideStep = std::abs(variable->step) == 1 ? stepInMemory : stepInMemory + reload;
      cost += catalogue_.weigh(wideStep, catalogue_.iterations) +
              std::min(reloads, (reloads + once) / 2);
    }
  }

  Catalogue& catalogue_;
  Problem& problem_;
  Moves moves_;
  std::vector<Variable> variables_;
  std::vector<Choice> choices_;
  std::vector<scev::Expr> ready_; ///< The invariants paid for.
  bool takesY_ = false;
};

/// The sets that adding, dropping or exchanging one candidate gives.
std::vector<Set> neighboursOf(const Set& set, std::size_t candidates) {
  std::vector<Set> neighbours;
  for (std::size_t dropped = 0; dropped <= set.size(); ++dropped) {
    Set smaller = set;
    if (dropped < set.size()) {
      smaller.erase(smaller.begin() + dropped);
      neighbours.push_back(smaller);
    }
    for (std::size_t added = 0; added < candidates; ++added)
      if (!std::ranges::contains(set, added))
        neighbours.emplace_back(smaller).push_back(added);
  }
  return neighbours;
}

struct Solution {
  std::pair<unsigned, double> score; ///< The needs left unmet, then the cost.
  Set set;
  Moves moves;
};

Solution judge(Catalogue& catalogue, Set set) {
  const Walk moving(catalogue, set, Moves::Free);
  const std::pair score(moving.unmetNeeds, moving.cost);
  if (moving.hasMoved)
    if (const Walk still(catalogue, set, Moves::None);
        std::pair(still.unmetNeeds, still.cost) < score)
      return {{still.unmetNeeds, still.cost}, std::move(set), Moves::None};
  return {score, std::move(set), Moves::Free};
}

Solution improve(Catalogue& catalogue, Set start) {
  Solution best = judge(catalogue, std::move(start));
  for (unsigned moves = 0; moves < mostMoves; ++moves) {
    const auto before = best.score;
    for (Set& neighbour : neighboursOf(best.set, catalogue.problem.candidates.size()))
      if (Solution other = judge(catalogue, std::move(neighbour)); other.score < best.score)
        best = std::move(other);
    if (best.score == before)
      break;
  }
  return best;
}

} // namespace

std::optional<Plan> choosePlan(Problem& problem, Expander& expander) {
  Catalogue catalogue(problem, expander);
  Set originals;
  for (std::size_t index = 0; index < problem.originals; ++index)
    originals.push_back(index);
  const Solution best =
      std::ranges::min(improve(catalogue, originals), improve(catalogue, {}), {}, &Solution::score);
  return best.score.first == 0 ? std::optional(Walk(catalogue, best.set, best.moves).plan())
                               : std::nullopt;
}

} // namespace brisk::loop
