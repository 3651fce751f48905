#include "analysis/function_analyses.h"
#include "ir/builder.h"
#include "transform/layout/passes.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <set>

namespace brisk {
namespace {

Instruction* asStep(Value* value) {
  Instruction* add = match(value, Op::Add);
  return add != nullptr && add->operand(1)->is<Number>() ? add : nullptr;
}

/// The phi that the value differs from by a constant, or null.
Instruction* phiBehind(Value* value) {
  while (const Instruction* step = asStep(value))
    value = step->operand(0);
  return match(value, Op::Phi);
}

/// A variable in SSA form: phis that feed each other through constant steps, wherever a base is
/// available. Arithmetic wraps, so the base may be added to all of it and taken off again exactly.
class Web {
public:
  Web(Instruction& seed, Value* base, const Dominators& dominators)
      : base_(base), dominators_(dominators) {
    admit(&seed);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
    for (std::size_t i = 0; i < phis_.size(); ++i) {
      // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
      for (unsigned input = 0; input < phis_[i]->operandCount(); ++input)
        if (!admit(phiBehind(phis_[i]->operand(input))))
          entries_.push_back({phis_[i], input});
      sortUsesOf(*phis_[i]);
    }
  }

  [[nodiscard]] const std::vector<Instruction*>& phis() const { return phis_; }

  /// How many fewer additions would run.
  [[nodiscard]] double saving(const BlockFrequencies& frequencies) const {
    const auto runs = [&](const std::vector<Use>& uses) {
      double total = 0;
      for (const Use use : uses)
        total += frequencies.of(blockOfUse(use));
      return total;
    };
    return runs(sums_) - runs(entries_) - runs(others_) - runs(tests_) / 4;
  }

  void rebase() {
    for (Instruction* phi : phis_)
      twins_[phi] = Builder(*phi).phi(phi->type());
    for (Instruction* phi : phis_)
      for (unsigned input = 0; input < phi->operandCount(); ++input)
        twins_[phi]->addPair(withBase({phi, input}), phi->blocks()[input]);
    for (const Use use : others_)
      use.user->setOperand(use.index,
                           Builder(siteOfUse(use)).binary(Op::Sub, withBase(use), base_));
    for (const Use use : tests_)
      for (const unsigned side : {0, 1})
        use.user->setOperand(side, withBase({use.user, side}));
    for (const Use use : sums_)
      siteOfUse(use).replaceWith(withBase(use));
  }

private:
  bool admit(Instruction* phi) {
    if (phi == nullptr || !dominators_.dominates(base_, phi->block()->first()) || phi == base_)
      return false;
    if (members_.insert(phi).second)
      phis_.push_back(phi);
    return true;
  }

  void sortUsesOf(const Instruction& member) {
    for (const Use use : member.uses()) {
      auto& user = *use.user->as<Instruction>();
      if (asStep(&user) != nullptr)
        sortUsesOf(user);
      else if (user.op() == Op::Add && user.operand(1 - use.index) == base_)
        sums_.push_back(use);
      else if ((user.op() == Op::Eq || user.op() == Op::Ne) && user.operand(1)->is<Number>())
        tests_.push_back(use);
      else if (!admit(match(&user, Op::Phi)))
        others_.push_back(use);
    }
  }

  Value* withBase(Use use) {
    Builder builder(siteOfUse(use));
    Value* value = use.user->operand(use.index);
    if (!members_.contains(phiBehind(value)))
      return builder.binary(Op::Add, base_, value);
    mpz_class distance = 0;
    for (; asStep(value) != nullptr; value = asStep(value)->operand(0))
      distance += asStep(value)->operand(1)->as<Number>()->value();
    return builder.binaryWith(Op::Add, twins_[value], distance);
  }

  Value* base_;
  const Dominators& dominators_;
  std::vector<Instruction*> phis_;
  std::set<const Instruction*> members_;
  SideTable<Value, Instruction*> twins_;
  std::vector<Use> entries_; ///< Inputs from outside.
  std::vector<Use> sums_;    ///< Uses that add the base.
  std::vector<Use> tests_;   ///< Comparisons with a constant, whose new limit can be hoisted.
  std::vector<Use> others_;
};

bool isByteSum(const Instruction* instruction) {
  return instruction->op() == Op::Add && instruction->type().bits() == 8 &&
         !instruction->operand(1)->isConstant();
}

} // namespace

Changed rebaseSubscripts(Function& function, PassContext& context) {
  std::vector<Instruction*> sums = function.instructions();
  std::erase_if(sums, std::not_fn(isByteSum));
  if (sums.empty())
    return Changed::No;
  const auto known = context.analyses.of(function);
  std::set<std::pair<const Value*, const Value*>> tried;
  auto changed = Changed::No;
  for (const Instruction* sum : sums)
    for (unsigned side = 0; side < 2 && !sum->isErased(); ++side) {
      Instruction* seed = phiBehind(sum->operand(side));
      Value* base = sum->operand(1 - side);
      if (seed == nullptr || tried.contains({seed, base}))
        continue;
      Web web(*seed, base, known->dominators());
      for (const Instruction* phi : web.phis())
        tried.emplace(phi, base);
      // A lone phi is a plain counter, which the loop passes serve better.
      if (web.phis().size() < 2)
        continue;
      if (web.saving(known->frequencies()) <= 0)
        continue;
      web.rebase();
      context.count("subscripts rebased");
      changed = Changed::Yes;
    }
  return changed;
}

} // namespace brisk
