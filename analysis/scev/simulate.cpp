#include "analysis/scev/simulate.h"

#include "analysis/constant_memory.h"
#include "ir/control_flow.h"
#include "ir/fold.h"

#include <algorithm>
#include <unordered_map>

namespace brisk::scev {

namespace {

constexpr unsigned mostIterations = 300;
constexpr unsigned mostInstructions = 24;

class Simulation {
public:
  explicit Simulation(const Loop& loop) : loop_(loop), latch_(loop.latch()) {}

  /// Finds the phis that the value needs, and fails if it needs anything else that may vary.
  bool admit(Value* value) {
    auto* instruction = value->as<Instruction>();
    if (instruction == nullptr)
      return value->isConstant();
    if (std::ranges::contains(admitted_, instruction))
      return true;
    if (admitted_.size() == mostInstructions || loop_.isInvariant(value))
      return false;
    admitted_.push_back(instruction);
    if (instruction->op() == Op::Phi) {
      if (instruction->block() != loop_.header() || instruction->operandCount() != 2)
        return false;
      phis_.push_back(instruction);
      known_[instruction] = instruction->operand(instruction->blocks()[0] == latch_ ? 1 : 0);
    } else if (!isPure(instruction->op()) && instruction->op() != Op::Load) {
      return false;
    }
    return std::ranges::all_of(instruction->operands(), [&](Value* used) { return admit(used); });
  }

  /// Null when the value cannot be worked out in this iteration.
  Value* evaluate(Value* value) {
    const auto* instruction = value->as<Instruction>();
    if (instruction == nullptr)
      return value;
    if (const auto found = known_.find(value); found != known_.end())
      return found->second;
    std::vector<Value*> operands;
    for (Value* operand : instruction->operands())
      if (operands.emplace_back(evaluate(operand)) == nullptr)
        return known_[value] = nullptr;
    Context& context = instruction->function().context();
    return known_[value] = instruction->op() == Op::Load
                               ? foldLoad(*instruction, operands[0])
                               : foldConstants(context, instruction->op(), value->type(), operands,
                                               instruction->elementType());
  }

  void advance() {
    std::unordered_map<const Value*, Value*> next;
    for (const Instruction* phi : phis_)
      next[phi] = evaluate(phi->incoming(latch_));
    known_ = std::move(next);
  }

private:
  const Loop& loop_;
  const Block* latch_;
  std::vector<const Instruction*> admitted_, phis_;
  std::unordered_map<const Value*, Value*> known_;
};

} // namespace

std::optional<unsigned> simulateUntilExit(const Loop& loop, const Instruction& exit) {
  Simulation simulation(loop);
  if (loop.latch() == nullptr || !simulation.admit(exit.operand(0)))
    return std::nullopt;
  for (unsigned iteration = 0; iteration < mostIterations; ++iteration, simulation.advance()) {
    const Value* selector = simulation.evaluate(exit.operand(0));
    if (selector == nullptr || !selector->is<Number>())
      break;
    if (!loop.contains(targetFor(exit, *selector->as<Number>())))
      return iteration;
  }
  return std::nullopt;
}

} // namespace brisk::scev
