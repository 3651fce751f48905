#include "analysis/attributes/values/liveness.h"

#include "analysis/attributes/calls/contexts.h"
#include "analysis/attributes/calls/effects.h"
#include "analysis/attributes/calls/termination.h"
#include "analysis/attributes/program.h"

namespace brisk::facts {

namespace {

/// At an argument, a function's result or a field.
class Needed : public Deduction<Possibility> {
public:
  static constexpr std::string_view name = "needed";
  using Deduction::Deduction;

  [[nodiscard]] std::string describe(const Program& /*program*/) const override {
    return assumed().isPossible ? "" : "no";
  }
};

struct LiveValues {
  BitSet running; ///< Instructions, by id.
  BitSet needed;  ///< Arguments, and the results of instructions.

  static LiveValues worst() { return {BitSet::worst(), BitSet::worst()}; }
  bool join(const LiveValues& other) {
    const bool changed = running.join(other.running);
    return needed.join(other.needed) || changed;
  }
  bool operator==(const LiveValues&) const = default;
};

/// Marks one function from its roots, given what is assumed of the others.
class Marker {
public:
  Marker(Solver& solver, const Function& function) : solver_(&solver), function_(&function) {}

  LiveValues run() {
    for (const Instruction* instruction : function_->instructions())
      if (isRoot(*instruction))
        markRunning(*instruction);
    while (!pending_.empty()) {
      const Instruction* instruction = pending_.back();
      pending_.pop_back();
      markInputs(*instruction);
    }
    return std::move(live_);
  }

private:
  [[nodiscard]] const Program& program() const { return solver_->program(); }
  bool ask(const Position& position) { return solver_->ask<Needed>(position).isPossible; }

  bool isRoot(const Instruction& instruction) {
    if (instruction.op() == Op::Call) {
      const Effects& effects = solver_->settled<MemoryEffects>(Position::site(instruction));
      return !effects.writes.isEmpty() || effects.reads.hasShared ||
             !askWillReturn(*solver_, instruction, Dependence::Optional);
    }
    if (!instruction.has(Flag::Private))
      return instruction.hasSideEffects();
    return std::ranges::any_of(accessesOf(instruction), [&](const Access& access) {
      return access.writes && isReadLater(access);
    });
  }

  bool isReadLater(const Access& write) {
    const FieldUses written = program().fields->writtenBy(write);
    return !written.isComplete || std::ranges::any_of(written.uses, [&](const auto& use) {
      return ask(use.field->position());
    });
  }

  void markRunning(const Instruction& instruction) {
    if (!live_.running.has(instruction.id())) {
      live_.running.set(instruction.id());
      pending_.push_back(&instruction);
    }
  }

  void markNeeded(const Value* value) {
    if (value->isConstant() || live_.needed.has(value->id()))
      return;
    live_.needed.set(value->id());
    if (value->is<Argument>())
      solver_->tell<Needed>(Position::value(*value), {true});
    else
      markRunning(*value->as<Instruction>());
    if (const Instruction* call = match(value, Op::Call))
      for (const Function* callee : program().calls->targetsOf(*call).entered)
        solver_->tell<Needed>(Position::result(*callee), {true});
  }

  void markInputs(const Instruction& instruction) {
    for (const Access& access : accessesOf(instruction))
      if (access.reads)
        for (const FieldUses::Use& use : program().fields->readBy(access).uses)
          solver_->tell<Needed>(use.field->position(), {true});
    if (instruction.op() == Op::Call)
      markCallInputs(instruction);
    else if (instruction.op() != Op::Return || isResultNeeded())
      for (const Value* operand : instruction.operands())
        markNeeded(operand);
  }

  bool isResultNeeded() {
    return function_->valueType().result().isVoid() || hasForeignEntry(*solver_, *function_) ||
           ask(Position::result(*function_));
  }

  void markCallInputs(const Instruction& call) {
    markNeeded(call.callee());
    const std::vector<Function*> callees = program().calls->transparentCallees(call);
    for (unsigned index = 0; index < call.arguments().size(); ++index) {
      const auto needsIt = [&](const Function* callee) {
        return callee->valueType().isVariadic() || ask(Position::value(*callee->argument(index)));
      };
      if (callees.empty() || std::ranges::any_of(callees, needsIt))
        markNeeded(call.arguments()[index]);
    }
  }

  Solver* solver_;
  const Function* function_;
  LiveValues live_;
  std::vector<const Instruction*> pending_;
};

/// At a function.
class Liveness : public Deduction<LiveValues> {
public:
  static constexpr std::string_view name = "dead stores";
  using Deduction::Deduction;

  void update(Solver& solver) override {
    weaken(solver, Marker(solver, position().as<Function>()).run());
  }

  [[nodiscard]] std::string describe(const Program& /*program*/) const override {
    const auto isDeadStore = [&](const Instruction* instruction) {
      return instruction->op() == Op::Store && !assumed().running.has(instruction->id());
    };
    const long count = std::ranges::count_if(position().as<Function>().instructions(), isDeadStore);
    return count == 0 ? "" : std::to_string(count);
  }
};

} // namespace

void solveLiveness(Solver& solver) {
  for (const Function* function : solver.program().calls->bottomUp())
    solver.seed<Liveness>(Position::function(*function));
  solver.solve();
}

bool mustRun(const Solver& solver, const Instruction& instruction) {
  const LiveValues& live = solver.settled<Liveness>(Position::function(instruction.function()));
  return live.running.has(instruction.id());
}

bool isNeeded(const Solver& solver, const Value& value) {
  const auto* argument = value.as<Argument>();
  const Function& function = argument ? argument->function() : value.as<Instruction>()->function();
  const LiveValues& live = solver.settled<Liveness>(Position::function(function));
  return live.needed.has(value.id());
}

} // namespace brisk::facts
