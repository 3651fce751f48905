// Sites choose in turn, the hottest first. A table or routine that none has bought yet costs a site
// only its share among those that could use it; once bought, it is free to the rest.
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
    return std::ranges::any_of(sites, needsRoutine) ? 450 : 0;
  return level == Level::O3 ? 2048 : 0;
}

struct Candidate {
  Strategy strategy;
  Price price;
};

class Chooser {
public:
  Chooser(Context& ir, double cyclesPerByte, PassContext& context)
      : context_(context), cyclesPerByte_(cyclesPerByte), scratch_(ir) {}

  std::vector<Candidate> survey(const Site& site) {
    std::vector<Candidate> candidates;
    for (Strategy& strategy : strategiesFor(site.problem)) {
      Price price = priceOf(site.problem, strategy);
      candidates.push_back({std::move(strategy), std::move(price)});
    }
    addInterest(candidates, weightOf(site));
    return candidates;
  }

  Strategy choose(const Site& site, const std::vector<Candidate>& candidates) {
    const auto bytesOf = [&](const Candidate& candidate) { return newBytes(candidate.price); };
    const double least = bytesOf(*std::ranges::min_element(candidates, {}, bytesOf));
    const Candidate& best = *std::ranges::min_element(candidates, {}, [&](const Candidate& each) {
      const bool isTooLarge = favoursSpeed() && bytesOf(each) - least > context_.growthBudget;
      return std::pair(isTooLarge, site.runs * each.price.cycles +
                                       cyclesPerByte_ * sharedBytes(site, each.price));
    });
    context_.growthBudget =
        std::max(context_.growthBudget - std::lround(bytesOf(best) - least), 0L);
    for (const Library::Item* item : best.price.needs)
      bought_[item->global] = 1;
    addInterest(candidates, -weightOf(site));
    if (candidates.size() > 1 && !best.strategy.keepsOperation && site.position->location.isKnown())
      context_.diagnostics.remark(site.position->location, "{} by {}, in about {:.0f} cycles",
                                  nameOf(site.position->op()), best.strategy.name,
                                  best.price.cycles);
    return best.strategy;
  }

private:
  [[nodiscard]] bool favoursSpeed() const {
    return context_.level == Level::O2 || context_.level == Level::O3;
  }
  [[nodiscard]] double weightOf(const Site& site) const {
    return favoursSpeed() ? site.runs + 1 : 1;
  }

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

  void addInterest(const std::vector<Candidate>& candidates, double weight) {
    std::vector<const Library::Item*> seen;
    for (const Candidate& candidate : candidates)
      for (const Library::Item* item : candidate.price.needs)
        if (std::ranges::count(seen, item) == 0) {
          seen.push_back(item);
          interest_[item->global] += weight;
        }
  }

  [[nodiscard]] double newBytes(const Price& price) const {
    double bytes = price.bytes;
    for (const Library::Item* item : price.needs)
      bytes += bought_[item->global] != 0 ? 0 : item->bytes;
    return bytes;
  }

  [[nodiscard]] double sharedBytes(const Site& site, const Price& price) const {
    double bytes = price.bytes;
    for (const Library::Item* item : price.needs)
      if (bought_[item->global] == 0)
        bytes += item->bytes * weightOf(site) / std::max(interest_[item->global], weightOf(site));
    return bytes;
  }

  PassContext& context_;
  double cyclesPerByte_;
  Module scratch_;
  Library library_{scratch_};
  SideTable<Global, double> interest_; ///< The weight of the undecided sites that could use each.
  SideTable<Global, char> bought_;
};

} // namespace

std::vector<Strategy> chooseStrategies(std::span<const Site> sites, double cyclesPerByte,
                                       PassContext& context) {
  if (sites.empty())
    return {};
  context.growthBudget = std::max(context.growthBudget, 0L) + reserveFor(context.level, sites);
  Chooser chooser(sites.front().position->function().context(), cyclesPerByte, context);
  std::vector<std::vector<Candidate>> candidates;
  for (const Site& site : sites)
    candidates.push_back(chooser.survey(site));

  std::vector<std::size_t> hottestFirst(sites.size());
  std::iota(hottestFirst.begin(), hottestFirst.end(), 0);
  std::ranges::stable_sort(hottestFirst, std::greater(),
                           [&](std::size_t i) { return sites[i].runs; });
  std::vector<Strategy> chosen(sites.size());
  for (const std::size_t i : hottestFirst)
    chosen[i] = chooser.choose(sites[i], candidates[i]);
  return chosen;
}

} // namespace brisk
