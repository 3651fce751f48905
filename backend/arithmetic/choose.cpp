// Sites choose in turn, the hottest first. A table or routine that none has bought yet costs a site
// only its share among those that could use it; once bought, it is free to the rest. The first
// sites may spend the whole budget on small gains, so plans that start from dearer bytes are tried
// too.
#include "backend/arithmetic/choose.h"

#include "transform/utils/edit.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace brisk {

namespace {

/// The bytes that arithmetic may spend although other passes have used the budget up.
/// -O2's budget holds none back unless the program needs a routine.
long reserveFor(Level level, std::span<const Site> sites) {
  const auto needsRoutine = [](const Site& site) {
    const Problem& problem = site.problem;
    return problem.op == Op::Mul ? !problem.b.onlyValue() : classOf(problem.op) != OpClass::Shift;
  };
  if (level == Level::O2)
    return std::ranges::any_of(sites, needsRoutine) ? 350 : 0;
  return level == Level::O3 ? 2048 : 0;
}

struct Candidate {
  Strategy strategy;
  Price price;
};

using Candidates = std::vector<Candidate>;

/// Prices strategies by emitting them in a module of its own, which their prices refer to.
class Appraiser {
public:
  explicit Appraiser(Context& context) : scratch_(context) {}

  Candidates candidatesFor(const Problem& problem) {
    Candidates candidates;
    for (Strategy& strategy : strategiesFor(problem)) {
      Price price = priceOf(problem, strategy);
      candidates.push_back({std::move(strategy), std::move(price)});
    }
    return candidates;
  }

private:
  Price priceOf(const Problem& problem, const Strategy& strategy) {
    TypeGraph& types = scratch_.context().types;
    const Type type = types.function(
        types.voidType(), {types.integer(problem.a.bits()), types.integer(problem.b.bits())});
    Function* trial = scratch_.addFunction("trial", type);
    Emitter emitter(*trial->addBlock(), {}, library_);
    const Answer answer = solve(problem, strategy, emitter, trial->argument(0), trial->argument(1));
    // What the answer does not need is not paid for.
    Instruction* exit = emitter.builder().ret();
    for (const Term& term : {answer.result, answer.remainder})
      if (term.value != nullptr)
        exit->addOperand(term.value);
    for (Instruction* instruction : trial->instructions())
      if (!instruction->isErased())
        eraseIfDead(instruction);
    Price price = emitter.price();
    scratch_.erase({trial});
    return price;
  }

  Module scratch_;
  Library library_{scratch_};
};

/// The choices of all the sites, which share one budget.
class Plan {
public:
  Plan(std::span<const Site> sites, std::span<const Candidates> candidates, bool favoursSpeed,
       double allowance)
      : chosen(sites.size()), budget(allowance), sites_(sites), candidates_(candidates),
        favoursSpeed_(favoursSpeed), hottestFirst_(sites.size()) {
    std::ranges::iota(hottestFirst_, 0);
    std::ranges::stable_sort(hottestFirst_, std::greater(),
                             [&](std::size_t i) { return sites[i].runs; });
  }

  /// Lets each site choose, or choose again. Says whether the budget held any back.
  bool revise(double cyclesPerByte) {
    cyclesPerByte_ = cyclesPerByte;
    ranShort_ = false;
    for (const std::size_t i : hottestFirst_)
      addInterest(candidates_[i], weightOf(sites_[i]));
    for (const std::size_t i : hottestFirst_)
      chosen[i] = &choose(sites_[i], candidates_[i], chosen[i]);
    return ranShort_;
  }

  /// What is chosen, in cycles, with its bytes at that price.
  [[nodiscard]] double total(double cyclesPerByte) const {
    double sum = 0;
    SideTable<Global, char> isCounted;
    for (const std::size_t i : hottestFirst_) {
      sum += sites_[i].runs * chosen[i]->price.cycles + cyclesPerByte * chosen[i]->price.bytes;
      for (const Library::Item* item : chosen[i]->price.needs)
        sum += std::exchange(isCounted[item->global], 1) != 0 ? 0 : cyclesPerByte * item->bytes;
    }
    return sum;
  }

  std::vector<const Candidate*> chosen;
  double budget; ///< What is left. Each site has its smallest candidate for nothing.

private:
  const Candidate& choose(const Site& site, const Candidates& candidates, const Candidate* held) {
    const auto bytesOf = [&](const Candidate& each) { return newBytes(each.price); };
    const double paid =
        bytesOf(held != nullptr ? *held : *std::ranges::min_element(candidates, {}, bytesOf));
    const auto totalOf = [&](const Candidate& each) {
      return site.runs * each.price.cycles + cyclesPerByte_ * sharedBytes(site, each.price);
    };
    const Candidate& best = *std::ranges::min_element(candidates, {}, [&](const Candidate& each) {
      return std::pair(favoursSpeed_ && bytesOf(each) - paid > budget, totalOf(each));
    });
    ranShort_ |= &best != &*std::ranges::min_element(candidates, {}, totalOf);
    budget -= bytesOf(best) - paid;
    for (const Library::Item* item : best.price.needs)
      bought_[item->global] = 1;
    addInterest(candidates, -weightOf(site));
    return best;
  }

  [[nodiscard]] double weightOf(const Site& site) const {
    return favoursSpeed_ ? site.runs + 1 : 1;
  }

  void addInterest(const Candidates& candidates, double weight) {
    std::vector<const Library::Item*> seen;
    for (const Candidate& candidate : candidates)
      for (const Library::Item* item : candidate.price.needs)
        if (!std::ranges::contains(seen, item)) {
          seen.push_back(item);
          interest_[item->global] += weight;
        }
  }

  [[nodiscard]] double newBytes(const Price& price) const {
    double added = price.bytes;
    for (const Library::Item* item : price.needs)
      added += bought_[item->global] != 0 ? 0 : item->bytes;
    return added;
  }

  [[nodiscard]] double sharedBytes(const Site& site, const Price& price) const {
    double share = price.bytes;
    for (const Library::Item* item : price.needs)
      if (bought_[item->global] == 0)
        share += item->bytes * weightOf(site) / std::max(interest_[item->global], weightOf(site));
    return share;
  }

  std::span<const Site> sites_;
  std::span<const Candidates> candidates_;
  bool favoursSpeed_;
  std::vector<std::size_t> hottestFirst_;
  double cyclesPerByte_ = 0;
  bool ranShort_ = false;
  SideTable<Global, double> interest_; ///< The weight of the undecided sites that could use each.
  SideTable<Global, char> bought_;
};

} // namespace

std::vector<Strategy> chooseStrategies(std::span<const Site> sites, double cyclesPerByte,
                                       PassContext& context) {
  if (sites.empty())
    return {};
  Appraiser appraiser(sites.front().position->function().context());
  std::vector<Candidates> candidates;
  for (const Site& site : sites)
    candidates.push_back(appraiser.candidatesFor(site.problem));

  const bool favoursSpeed = context.level == Level::O2 || context.level == Level::O3;
  const long budget = std::max(context.growthBudget, 0L) + reserveFor(context.level, sites);
  const Plan undecided(sites, candidates, favoursSpeed, budget);
  Plan plan = undecided;
  bool isShort = plan.revise(cyclesPerByte);
  constexpr double priceRise = 1.5, dearestByte = 1e15;
  double price = cyclesPerByte;
  while (isShort && price < dearestByte) {
    price *= priceRise;
    Plan thrifty = undecided;
    isShort = thrifty.revise(price);
    thrifty.revise(cyclesPerByte); // To spend what is left.
    if (thrifty.total(cyclesPerByte) < plan.total(cyclesPerByte))
      plan = std::move(thrifty);
  }
  context.growthBudget = std::max(std::lround(plan.budget), 0L);

  std::vector<Strategy> strategies;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const auto& [strategy, price] = *plan.chosen[i];
    const Instruction& operation = *sites[i].position;
    if (candidates[i].size() > 1 && !strategy.keepsOperation && operation.location.isKnown())
      context.diagnostics.remark(operation.location, "{} by {}, in about {:.0f} cycles",
                                 nameOf(operation.op()), strategy.name, price.cycles);
    strategies.push_back(strategy);
  }
  return strategies;
}

} // namespace brisk
