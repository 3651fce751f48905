/// Builds the chosen variables, meets each need from them, and erases the old ones.
#include "transform/loop/induction/plan.h"
#include "transform/utils/edit.h"

#include <algorithm>
#include <ranges>

namespace brisk::loop {

namespace {

using Form = Supply::Form;
using Role = Need::Role;

class Rewriter {
public:
  Rewriter(const Plan& plan, Problem& problem, Expander& expander)
      : plan_(plan), problem_(problem), loop_(problem.loop), expander_(expander),
        entry_(*loop_.preheader()->terminator()) {}

  void run() {
    // Expressions are expanded while the analysis still describes the loop.
    for (std::size_t index = 0; index < plan_.size(); ++index)
      prepare(problem_.needs[index], plan_[index]);
    for (std::size_t index = 0; index < plan_.size(); ++index) {
      const Need& need = problem_.needs[index];
      if (need.isAfterStep)
        finishSteps(plan_[index]);
      meet(need, plan_[index], rests_[index]);
    }
    finishSteps({});
    eraseOldValues();
  }

private:
  /// A value that a variable has on the way round, and the one from which the next is made.
  struct Stage {
    Shift shift;
    Value* value;
  };
  struct Variable {
    Instruction* phi;
    Value* step;
    std::vector<Stage> stages;
    bool walksWords = false; ///< Through a pointer.
  };

  void prepare(const Need& need, const Assignment& assignment) {
    const Supply& supply = assignment.supply;
    rests_.push_back(expander_.expand(
        supply.rest, need.role == Role::Result ? *need.position : entry_, supply.restBase));
    if (supply.form == Form::Closed || variables_.contains(assignment.candidate))
      return;
    const Candidate& candidate = problem_.candidates[assignment.candidate];
    Value* start = expander_.expand(candidate.expr->start(), entry_, candidate.base);
    Value* step = expander_.expand(candidate.expr->step(), entry_);
    Instruction* phi = Builder(*loop_.header()->first()).phi(start->type());
    phi->addPair(start, loop_.preheader());
    phi->setName(nameFor(candidate));
    variables_[assignment.candidate] = {phi, step, {{0, phi}}};
  }

  std::string nameFor(const Candidate& candidate) {
    for (Instruction* value : problem_.moving)
      if (!value->name().empty() && problem_.nest.evolution().of(value) == candidate.expr)
        return value->name();
    return candidate.base != nullptr ? "cursor" : "index";
  }

  /// Steps from the latest stage that is available at `position`.
  Value* valueAt(std::size_t candidate, Shift shift, Instruction& position, bool isInSequence) {
    Variable& variable = variables_.at(candidate);
    const Stage from =
        *std::ranges::find_if(std::views::reverse(variable.stages), [&](Stage stage) {
          return problem_.nest.dominators().dominates(stage.value, &position);
        });
    if (from.shift == shift)
      return from.value;
    Builder builder(position);
    const bool isWholeStep = from.shift == 0 && shift == fullStep(problem_.candidates[candidate]);
    const scev::Expr distance = shifted(problem_.candidates[candidate], shift) -
                                shifted(problem_.candidates[candidate], from.shift);
    Value* value = from.value;
    // An access of several bytes has taken Y part of the way already.
    if (variable.walksWords && shift > from.shift && shift - from.shift <= 4)
      for (Shift done = from.shift; done < shift; ++done)
        value = advance(builder, value, 1);
    else
      value = advance(builder, value,
                      isWholeStep ? variable.step : expander_.expand(distance, position));
    if (isInSequence)
      variable.stages.push_back({shift, value});
    return value;
  }

  /// The variable that `first` tests is stepped last, so that its flags serve the branch.
  void finishSteps(const std::optional<Assignment>& first) {
    if (std::exchange(hasStepped_, true))
      return;
    Instruction& end = endOfBody(loop_);
    const auto finish = [&](std::size_t candidate) {
      Value* next = valueAt(candidate, fullStep(problem_.candidates[candidate]), end, true);
      variables_.at(candidate).phi->setIncoming(loop_.latch(), next);
    };
    const bool isTested = first && first->supply.form != Form::Closed;
    for (const auto& entry : variables_)
      if (!isTested || entry.first != first->candidate)
        finish(entry.first);
    if (isTested)
      finish(first->candidate);
  }

  Value* combine(Builder& builder, const Need& need, const Supply& supply, Value* variable,
                 Value* rest) {
    if (variable->type().isPointer())
      return advance(builder, variable, rest);
    const unsigned bits = need.expr->bits;
    const mpz_class magnitude = abs(supply.ratio);
    const scev::Expr scaled = (need.expr - supply.rest) * sgn(supply.ratio);
    const bool fitsByte =
        problem_.nest.evolution().bounds(scaled, loop_.header()).read(bits).high < 256;
    Value* product = scale(builder, builder.resize(variable, fitsByte ? 8 : bits), magnitude);
    product = builder.resize(product, bits);
    if (supply.ratio > 0)
      return advance(builder, rest, product);
    if (!rest->type().isPointer())
      return builder.binary(Op::Sub, rest, product);
    return advance(builder, rest, builder.binary(Op::Sub, builder.integer(16, 0), product));
  }

  void meet(const Need& need, const Assignment& assignment, Value* rest) {
    const Supply& supply = assignment.supply;
    Builder builder(*need.position);
    Instruction& user = need.user();
    Value* value = rest;
    if (supply.form != Form::Closed) {
      Value* variable =
          valueAt(assignment.candidate, assignment.shift, *need.position, need.isInSequence);
      if (supply.form != Form::Linear) {
        stayWhile(*user.block()->terminator(), loop_,
                  supply.form == Form::NotEqual ? builder.binary(Op::Ne, variable, rest)
                                                : builder.binaryWith(Op::SGt, variable, -1));
        replaced_.push_back(&user);
        return;
      }
      if (need.role == Role::Address && supply.isIndirect && user.accessType().size() > 1 &&
          problem_.candidates[assignment.candidate].isByte() && supply.ratio == 1 &&
          problem_.candidates[assignment.candidate].expr->step()->isConstant())
        variables_.at(assignment.candidate).walksWords = true;
      value = combine(builder, need, supply, variable, rest);
    }
    if (need.base == nullptr)
      value = builder.resize(value, user.operand(need.use.index)->type().bits());
    if (need.role == Role::Result) {
      user.replaceAllUsesWith(value);
      replaced_.push_back(&user);
    } else {
      user.setOperand(need.use.index, value);
    }
  }

  /// What only the old values used goes with them, lest an outer loop take it for a need.
  void eraseOldValues() {
    std::vector<Value*> orphans;
    replaced_.append_range(problem_.moving);
    for (Instruction* value : replaced_) {
      orphans.append_range(value->operands());
      value->erase();
    }
    for (Value* orphan : orphans)
      eraseIfDead(orphan);
  }

  const Plan& plan_;
  Problem& problem_;
  const Loop& loop_;
  Expander& expander_;
  Instruction& entry_;
  std::vector<Value*> rests_;
  std::map<std::size_t, Variable> variables_; ///< By candidate.
  std::vector<Instruction*> replaced_;
  bool hasStepped_ = false;
};

} // namespace

void carryOut(const Plan& plan, Problem& problem, Expander& expander) {
  Rewriter(plan, problem, expander).run();
}

} // namespace brisk::loop
