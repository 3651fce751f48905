#include "analysis/attributes/values/wanted_bytes.h"

#include "analysis/attributes/calls/callees.h"
#include "analysis/attributes/program.h"
#include "analysis/range.h"

#include <bit>

namespace brisk::facts {

namespace {

/// At an argument, a result or a field. Whoever reads it tells it.
struct WantedBytes : Deduction<RisingInteger> {
  static constexpr std::string_view name = "bytes wanted";
  using Deduction::Deduction;

  [[nodiscard]] std::string describe(const Program& /*program*/) const override {
    return isInvalid() ? "" : std::to_string(assumed().value);
  }
};

/// At a function: tells the sources of its values what it wants of them.
class Demand : public Attribute {
public:
  static constexpr std::string_view name = "demand";
  using Attribute::Attribute;

  void update(Solver& solver) override {
    const auto& function = position().as<Function>();
    const DemandedBits demanded = wantedBitsIn(solver, function);
    const auto tell = [&](const Position& source, const Value& value) {
      const unsigned bytes = (static_cast<unsigned>(std::bit_width(demanded.of(&value))) + 7) / 8;
      const bool isPart =
          value.type().isInteger() && value.type().size() <= 8 && bytes < value.type().size();
      solver.tell<WantedBytes>(source, isPart ? RisingInteger{bytes} : RisingInteger::worst());
    };
    for (const Argument* argument : function.arguments())
      tell(Position::value(*argument), *argument);
    for (const Instruction* instruction : function.instructions()) {
      if (instruction->op() == Op::Call)
        for (const Function* callee : solver.program().calls->transparentCallees(*instruction))
          tell(Position::result(*callee), *instruction);
      for (const Access& access : accessesOf(*instruction)) {
        if (!access.reads)
          continue;
        for (const FieldUses::Use& use : solver.program().fields->readBy(access).uses)
          if (instruction->op() == Op::Load)
            tell(use.field->position(), *instruction);
          else
            solver.tell<WantedBytes>(use.field->position(), RisingInteger::worst());
      }
    }
  }
};

RisingInteger wantedOfStored(Solver& solver, const Instruction& store) {
  const FieldUses written = solver.program().fields->writtenBy(accessesOf(store).front());
  if (!store.has(Flag::Private) || !written.isComplete)
    return RisingInteger::worst();
  RisingInteger wanted;
  for (const auto& [field, isWhole] : written.uses)
    wanted.join(isWhole ? solver.ask<WantedBytes>(field->position()) : RisingInteger::worst());
  return wanted;
}

RisingInteger wantedOfArgument(Solver& solver, const Instruction& call, unsigned index) {
  const std::vector<Function*> callees = solver.program().calls->transparentCallees(call);
  RisingInteger wanted = callees.empty() ? RisingInteger::worst() : RisingInteger{};
  for (const Function* callee : callees)
    wanted.join(callee->valueType().isVariadic()
                    ? RisingInteger::worst()
                    : solver.ask<WantedBytes>(Position::value(*callee->argument(index))));
  return wanted;
}

} // namespace

void solveWantedBytes(Solver& solver) {
  for (const Function* function : solver.program().calls->bottomUp())
    solver.seed<Demand>(Position::function(*function));
  solver.solve();
}

std::uint64_t wantedOfOperand(Solver& solver, const Instruction& user, unsigned index) {
  RisingInteger bytes = RisingInteger::worst();
  if (solver.gaveUp() || !user.operand(index)->type().isInteger())
    return lowBits(64);
  if (user.op() == Op::Store)
    bytes = wantedOfStored(solver, user);
  else if (user.op() == Op::Call && index != 0)
    bytes = wantedOfArgument(solver, user, index - 1);
  else if (user.op() == Op::Return && hasOnlyDirectCalls(user.function()))
    bytes = solver.ask<WantedBytes>(Position::result(user.function()));
  return lowBits(8 * std::min(bytes.value, 8U));
}

DemandedBits wantedBitsIn(Solver& solver, const Function& function) {
  return DemandedBits(function, [&](const Instruction& user, unsigned index) {
    return wantedOfOperand(solver, user, index);
  });
}

} // namespace brisk::facts
