#include "analysis/attributes/values/execution.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/calls/contexts.h"
#include "analysis/attributes/calls/termination.h"
#include "analysis/attributes/program.h"
#include "analysis/attributes/values/assumed_ranges.h"
#include "analysis/attributes/values/exposure.h"
#include "analysis/attributes/values/survival.h"

#include <fmt/format.h>

#include <ranges>

namespace brisk::facts {

namespace {

/// A function this small is run again for each call, which keeps their results apart.
constexpr unsigned mostValuesRunPerCall = 40;
constexpr std::size_t mostMergesFollowed = 16;

bool isRunPerCall(const Solver& solver, const Instruction& call) {
  const Function* callee = call.directCallee();
  return callee != nullptr && callee->isDefined() && call.type().isInteger() &&
         !call.arguments().empty() && callee->valueCount() <= mostValuesRunPerCall &&
         solver.program().calls->callers(*callee).size() > 1;
}

template <class Get>
typename std::invoke_result_t<Get, Position> joinOver(const std::vector<Position>& sources,
                                                      Get get) {
  using State = std::invoke_result_t<Get, Position>;
  State joined = sources.empty() ? State::worst() : State{};
  for (const Position& source : sources)
    joined.join(get(source));
  return joined;
}

/// At a function, which is run for all its callers together or for one of them. It exists only
/// once something enters the function. It has no state to ask for: it tells others what it finds.
class Execution : public Attribute {
public:
  static constexpr std::string_view name = "dead blocks";
  using Attribute::Attribute;

  void update(Solver& solver) override {
    solver_ = &solver;
    if (isForAllCallers() && hasForeignEntry(solver, function()))
      for (const Argument* argument : function().arguments())
        tell(Position::value(*argument), AnyRange::worst(), Constants::worst());
    if (!ranges_)
      ranges_.emplace(function());
    ranges_->refresh([&](const Value& input) {
      const auto ask = [&](const Position& source) { return solver.ask<ValueRange>(source); };
      return joinOver(sources(input), ask).ofWidth(input.type().bits());
    });
    walk();
  }

  bool giveUp() override {
    dead_.clear();
    return false;
  }

  [[nodiscard]] std::string describe(const Program& /*program*/) const override {
    std::vector<std::string> names;
    names.reserve(dead_.size());
    for (const Block* block : dead_)
      names.push_back(block->name.empty() ? std::to_string(block->id()) : block->name);
    return fmt::format("{}", fmt::join(names, ", "));
  }

private:
  [[nodiscard]] const Function& function() const { return position().as<Function>(); }
  [[nodiscard]] const Ranges& ranges() const { return ranges_->current(); }
  [[nodiscard]] bool isForAllCallers() const { return position().context == nullptr; }

  [[nodiscard]] std::vector<Position> sources(const Value& input) const {
    if (const auto* argument = input.as<Argument>(); argument && !isForAllCallers())
      return {Position::callArgument(*position().context, argument->index())};
    return sourcesOf(*solver_, input);
  }

  Constants assumeConstants(Value* value, const Block* block) {
    Context& context = function().context();
    const Type type = value->type();
    const Range range = ranges().at(value, block);
    if (range.isEmpty())
      return {};
    if (const auto only = range.onlyValue())
      return {{context.number(type, *only)}};
    Constants constants;
    std::vector<Value*> reaching{value};
    const auto follow = [&](Value* input) {
      if (!std::ranges::contains(reaching, input))
        reaching.push_back(input);
    };
    for (std::size_t next = 0; next < reaching.size() && !constants.isAny; ++next) {
      Value* each = reaching[next];
      if (each->is<Undefined>() || reaching.size() > mostMergesFollowed)
        return Constants::worst();
      if (each->isConstant()) {
        constants.join({{each}});
      } else if (const Instruction* phi = match(each, Op::Phi)) {
        for (const auto [input, from] : std::views::zip(phi->operands(), phi->blocks())) {
          if (ranges().isTaken(from, phi->block()))
            follow(input);
          if (reaching.size() > mostMergesFollowed)
            return Constants::worst();
        }
      } else if (const Instruction* select = match(each, Op::Select)) {
        std::ranges::for_each(select->operands().subspan(1), follow);
      } else {
        const auto ask = [&](const Position& source) { return solver_->ask<ValueSet>(source); };
        constants.join(convertedTo(type, joinOver(sources(*each), ask), context));
      }
    }
    return constants;
  }

  void tell(const Position& sink, const AnyRange& range, const Constants& constants) {
    solver_->tell<ValueRange>(sink, range);
    solver_->tell<ValueSet>(sink, constants);
  }

  /// The part of an integer's range that can be seen after `user` has handed it on.
  Range rangeHandedOn(const Value* value, const Instruction& user) {
    if (user.op() != Op::Store)
      return ranges().at(value, user.block());
    const auto [known, isNew] = survived_.try_emplace(user.id());
    if (isNew)
      known->second = edgesSurvived(*solver_, user);
    if (!known->second)
      return ranges().at(value, user.block());
    Range range = Range::empty(value->type().bits());
    for (const Edge edge : *known->second)
      range = range.join(ranges().onEdge(value, edge.from, edge.to));
    return range;
  }

  void tell(const std::vector<Position>& sinks, Value* value, const Instruction& user) {
    if (sinks.empty())
      return;
    const AnyRange range =
        value->type().isInteger() ? AnyRange(rangeHandedOn(value, user)) : AnyRange::worst();
    const Constants constants = assumeConstants(value, user.block());
    for (const Position& sink : sinks)
      tell(sink, range, constants);
  }

  void walk() {
    SideTable<Block, char> isReached;
    isReached[function().entry()] = 1;
    std::vector<const Block*> pending{function().entry()};
    while (!pending.empty()) {
      const Block* block = pending.back();
      pending.pop_back();
      if (!run(*block))
        continue;
      for (const Block* successor : block->successors())
        if (ranges().isTaken(block, successor) && std::exchange(isReached[successor], 1) == 0)
          pending.push_back(successor);
    }
    dead_ = isForAllCallers() ? function().blocks() : std::vector<Block*>{};
    std::erase_if(dead_, [&](const Block* block) { return isReached[block] != 0; });
  }

  /// Whether control gets to the end of the block.
  bool run(const Block& block) {
    for (const Instruction& instruction : block) {
      if (instruction.op() == Op::Return && instruction.operandCount() != 0)
        tell({Position::result(function()).during(position().context)}, instruction.operand(0),
             instruction);
      if (isForAllCallers())
        write(instruction);
      if (instruction.op() != Op::Call)
        continue;
      if (isForAllCallers())
        enter(instruction);
      if (neverReturns(*solver_, instruction))
        return false;
    }
    return true;
  }

  void write(const Instruction& instruction) {
    for (const Access& access : accessesOf(instruction)) {
      if (!access.writes)
        continue;
      std::vector<Position> stored;
      for (const auto [field, isWhole] : solver_->program().fields->writtenBy(access).uses) {
        if (field->object->isConstant())
          continue;
        if (isWhole && instruction.op() == Op::Store)
          stored.push_back(field->position());
        else
          overwrite(*field, access);
      }
      tell(stored, access.source, instruction);
    }
  }

  /// For a write that does not simply store one value in the field.
  void overwrite(const Field& field, const Access& access) {
    const int size = field.footprint.size;
    if (access.content == Content::Zeros && size <= 8 && coversWholeInstances(field, access))
      tell(field.position(), AnyRange(Range::constant(8 * size, 0)),
           {{function().context().integer(8 * size, 0)}});
    else
      tell(field.position(), AnyRange::worst(), Constants::worst());
  }

  [[nodiscard]] bool coversWholeInstances(const Field& field, const Access& access) const {
    const Pointees starts = settledStarts(*solver_, access);
    const auto target = std::ranges::find(starts.targets, field.object, &Pointee::object);
    const Offsets distances =
        *overlap({target->offsets, access.size}, field.footprint, field.object->period);
    return field.footprint.size == 1 || (access.size != anySize && distances.low >= 0 &&
                                         distances.high + field.footprint.size <= access.size);
  }

  void enter(const Instruction& call) {
    std::vector<Function*> callees = solver_->program().calls->targetsOf(call).entered;
    std::erase_if(callees,
                  [&](const Function* callee) { return !entersAsDeclared(call, *callee); });
    const bool isRunApart = isRunPerCall(*solver_, call);
    for (unsigned index = 0; index < call.arguments().size(); ++index) {
      std::vector<Position> sinks;
      for (const Function* callee : callees)
        if (index < callee->valueType().parameters().size())
          sinks.push_back(Position::value(*callee->argument(index)));
      if (isRunApart)
        sinks.push_back(Position::callArgument(call, index));
      tell(sinks, call.arguments()[index], call);
    }
    for (const Function* callee : callees)
      solver_->seed<Execution>(Position::function(*callee));
    if (isRunApart)
      solver_->seed<Execution>(Position::function(*call.directCallee()).during(&call));
  }

  Solver* solver_ = nullptr;
  std::optional<AssumedRanges> ranges_;
  std::vector<Block*> dead_;
  std::map<unsigned, std::optional<std::vector<Edge>>> survived_; ///< By store.
};

} // namespace

void solveValues(Solver& solver) {
  solveNoReturn(solver);
  solveExposure(solver);
  for (unsigned number = 0; number < solver.program().fields->count(); ++number)
    solver.seed<ValueRange>(solver.program().fields->numbered(number).position());
  for (const Function* function : solver.program().calls->bottomUp())
    if (hasForeignEntry(solver, *function))
      solver.seed<Execution>(Position::function(*function));
  solver.solve();
}

std::vector<Position> sourcesOf(const Solver& solver, const Value& value) {
  std::vector<Position> sources;
  if (value.is<Argument>()) {
    sources.push_back(Position::value(value));
  } else if (const Instruction* call = match(&value, Op::Call)) {
    for (const Function* callee : solver.program().calls->transparentCallees(*call))
      sources.push_back(
          Position::result(*callee).during(isRunPerCall(solver, *call) ? call : nullptr));
  } else if (const Instruction* load = match(&value, Op::Load);
             load && !load->has(Flag::Volatile)) {
    const FieldUses read = solver.program().fields->readBy(accessesOf(*load).front());
    if (read.isComplete)
      for (const FieldUses::Use& use : read.uses)
        sources.push_back(use.field->position());
  }
  return sources;
}

Range settledRange(const Solver& solver, const Value& value) {
  const auto get = [&](const Position& source) { return solver.settled<ValueRange>(source); };
  return joinOver(sourcesOf(solver, value), get).ofWidth(value.type().bits());
}

Constants settledConstants(const Solver& solver, const Value& value) {
  const auto get = [&](const Position& source) { return solver.settled<ValueSet>(source); };
  return convertedTo(value.type(), joinOver(sourcesOf(solver, value), get),
                     solver.program().module->context());
}

} // namespace brisk::facts
