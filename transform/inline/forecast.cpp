#include "transform/inline/forecast.h"

#include "analysis/constant_memory.h"
#include "analysis/dominators.h"
#include "ir/address.h"
#include "ir/fold.h"
#include "transform/utils/clone.h"
#include "transform/utils/edit.h"

#include <algorithm>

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
  explicit Forecaster(const Instruction& call) : call_(call), callee_(*call.directCallee()) {
    for (const Argument* argument : callee_.arguments())
      if (Value* given = call.arguments()[argument->index()]; given->isConstant())
        constants_.set(argument, given);
  }

  Forecast run(const std::function<double(const Block*)>& runsOf) {
    const Cost overhead = costOf(call_);
    Forecast forecast{-overhead.bytes, static_cast<double>(overhead.cycles)};
    isLive_[callee_.entry()] = 1;
    const Dominators dominators(callee_);
    for (const Block* block : dominators.order()) {
      if (isLive_[block] == 0)
        continue;
      for (const Instruction& instruction : *block) {
        const Cost saving = savingOn(instruction);
        forecast.growth += costOf(instruction).bytes - saving.bytes;
        forecast.cyclesSaved += runsOf(block) * static_cast<double>(saving.cycles);
      }
    }
    return forecast;
  }

private:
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
    const bool isDear = (op >= Op::Mul && op <= Op::SRem) || classOf(op) == OpClass::Shift;
    if (isDear && (constants_.contains(instruction.operand(1)) ||
                   (op == Op::Mul && constants_.contains(instruction.operand(0)))))
      return {0, costOf(instruction).cycles / 2};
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
                         instruction.elementType);
  }

  [[nodiscard]] Cost savingOnAccess(const Instruction& access) const {
    const SplitAddress inner = splitAddress(access.pointer());
    const auto* argument = inner.base->as<Argument>();
    if (argument == nullptr)
      return {};
    const SplitAddress outer = splitAddress(call_.arguments()[argument->index()]);
    if (match(outer.base, Op::Alloca) != nullptr)
      return inner.terms.empty() && outer.terms.empty() ? promotionSaving : knownBaseSaving;
    return outer.base->isConstant() ? knownBaseSaving : Cost{};
  }

  const Instruction& call_;
  const Function& callee_;
  CloneMap constants_;
  SideTable<Block, char> isLive_;
};

} // namespace

Forecast forecastInlining(const Instruction& call,
                          const std::function<double(const Block*)>& runsOf) {
  return Forecaster(call).run(runsOf);
}

} // namespace brisk
