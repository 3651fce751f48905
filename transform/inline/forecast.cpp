#include "transform/inline/forecast.h"

#include "analysis/constant_memory.h"
#include "analysis/dominators.h"
#include "ir/address.h"
#include "ir/control_flow.h"
#include "ir/fold.h"
#include "transform/utils/clone.h"
#include "transform/utils/counters.h"
#include "transform/utils/edit.h"

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

/// For each byte accessed: absolute addressing in place of `(zp),Y`, and no memory at all.
constexpr Cost knownBaseSaving{1, 3};
constexpr Cost promotionSaving{4, 7};
/// A call through a pointer becomes direct, and may be inlined in turn.
constexpr Cost directCallSaving{8, 40};

/// Walks the callee once, folding what the arguments decide.
class Forecaster {
public:
  /// For a copy of the callee, constants are followed into further calls, `depth` deep.
  Forecaster(const Function& callee, std::span<Value* const> arguments, unsigned depth,
             bool isInlining = false)
      : arguments_(arguments), callee_(callee), depth_(depth), isInlining_(isInlining) {
    for (const Argument* argument : callee_.arguments())
      if (Value* given = arguments[argument->index()]; given->isConstant())
        constants_.set(argument, given);
  }

  Forecast run(const RunsPerCall& runsOf) {
    Forecast forecast;
    isLive_[callee_.entry()] = 1;
    const Dominators dominators(callee_);
    for (const Block* block : dominators.order()) {
      if (isLive_[block] == 0)
        continue;
      for (const Instruction& instruction : *block) {
        const Cost saving = savingOn(instruction);
        forecast.growth += costOf(instruction).bytes - saving.bytes;
        forecast.cyclesSaved +=
            runsOf(block) * (static_cast<double>(saving.cycles) + savingBelow(instruction, runsOf));
      }
    }
    return forecast;
  }

private:
  [[nodiscard]] double savingBelow(const Instruction& call, const RunsPerCall& runsOf) const {
    const Function* next = depth_ != 0 ? call.directCallee() : nullptr;
    if (next == nullptr || !next->isDefined() || next == &callee_)
      return 0;
    std::vector<Value*> handedOn(std::from_range, call.arguments());
    for (const Argument* parameter : next->arguments())
      if (Value*& given = handedOn[parameter->index()]; constants_.contains(given))
        given = constants_[given];
      else
        given = next->argument(parameter->index());
    if (std::ranges::none_of(handedOn, &Value::isConstant))
      return 0;
    return Forecaster(*next, handedOn, depth_ - 1).run(runsOf).cyclesSaved;
  }

  Cost savingOn(const Instruction& instruction) {
    if (instruction.isTerminator())
      return follow(instruction);
    if (Value* constant = fold(instruction)) {
      constants_.set(&instruction, constant);
      return costOf(instruction);
    }
    const Op op = instruction.op();
    if (op == Op::Load || op == Op::Store)
      return savingOnAccess(instruction) * static_cast<long>(instruction.accessType().size());
    if (op == Op::Call && constants_.contains(instruction.callee()))
      return directCallSaving;
    const bool isDear = op == Op::Mul || isDivision(op) || classOf(op) == OpClass::Shift;
    if (isDear && (constants_.contains(instruction.operand(1)) ||
                   (op == Op::Mul && constants_.contains(instruction.operand(0)))))
      return {0, costOf(instruction).cycles / 2};
    // The caller's loop will step such a product, or work it out once.
    const auto isCallersCounter = [&](const Value* factor) {
      const auto* argument = sourceOf(factor)->as<Argument>();
      return argument != nullptr && isCounter(arguments_[argument->index()]);
    };
    if (isInlining_ && op == Op::Mul &&
        std::ranges::any_of(instruction.operands(), isCallersCounter))
      return costOf(instruction);
    return {};
  }

  Cost follow(const Instruction& exit) {
    const auto* decided =
        exit.blocks().size() > 1 ? constants_[exit.operand(0)]->as<Number>() : nullptr;
    for (const Block* target : exit.blocks())
      if (decided == nullptr || target == targetFor(exit, *decided))
        isLive_[target] = 1;
    return decided != nullptr || exit.op() == Op::Return ? costOf(exit) : Cost{};
  }

  [[nodiscard]] Value* fold(const Instruction& instruction) const {
    if (std::ranges::none_of(instruction.operands(),
                             [&](Value* each) { return constants_.contains(each); }))
      return nullptr;
    std::vector<Value*> operands;
    for (Value* operand : instruction.operands())
      operands.push_back(constants_[operand]);
    if (instruction.op() == Op::Load)
      return foldLoad(instruction, operands[0]);
    return foldConstants(callee_.context(), instruction.op(), instruction.type(), operands,
                         instruction.elementType());
  }

  [[nodiscard]] Cost savingOnAccess(const Instruction& access) const {
    const SplitAddress inner = splitAddress(access.pointer());
    const auto* argument = inner.base->as<Argument>();
    if (argument == nullptr)
      return {};
    const SplitAddress outer = splitAddress(arguments_[argument->index()]);
    if (match(outer.base, Op::Alloca) != nullptr)
      return inner.terms.empty() && outer.terms.empty() ? promotionSaving : knownBaseSaving;
    return outer.base->isConstant() ? knownBaseSaving : Cost{};
  }

  std::span<Value* const> arguments_;
  const Function& callee_;
  unsigned depth_;
  bool isInlining_;
  CloneMap constants_;
  SideTable<Block, char> isLive_;
};

} // namespace

Forecast forecastInlining(const Instruction& call, const RunsPerCall& runsOf) {
  const Forecast body = Forecaster(*call.directCallee(), call.arguments(), 0, true).run(runsOf);
  const Cost overhead = costOf(call);
  return {body.growth - overhead.bytes, body.cyclesSaved + static_cast<double>(overhead.cycles)};
}

Forecast forecastSpecialising(const Function& callee, std::span<Value* const> arguments,
                              const RunsPerCall& runsOf) {
  return Forecaster(callee, arguments, 2).run(runsOf);
}

} // namespace brisk
