#include "transform/interprocedural/tables/evaluator.h"

#include "analysis/constant_memory.h"
#include "analysis/cost.h"
#include "ir/control_flow.h"
#include "ir/fold.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>

namespace brisk::tables {

namespace {

constexpr int mostSteps = 1500;
constexpr unsigned deepestCall = 24;

} // namespace

/// The values of one function's instructions. That of the slice runs only its members.
class Evaluator::Activation {
public:
  Activation(Evaluator& evaluator, unsigned depth) : evaluator_(&evaluator), depth_(depth) {}

  void set(const Value* value, Value* constant) { values_[value] = constant; }
  [[nodiscard]] Value* get(Value* value) const {
    if (value->isConstant())
      return value;
    const auto found = values_.find(value);
    return found != values_.end() ? found->second : nullptr;
  }

  /// Runs all but the terminator, and tells whether it could.
  bool runBlock(const Block* block, const Block* from) {
    std::vector<std::pair<const Value*, Value*>> merged;
    for (const Instruction* phi : block->phis())
      if (isRun(*phi))
        merged.emplace_back(phi, phi->incoming(from) ? get(phi->incoming(from)) : nullptr);
    for (const auto& [phi, value] : merged)
      set(phi, value);
    for (const Instruction* each = block->firstNonPhi(); each != nullptr; each = each->next()) {
      if (!isRun(*each))
        continue;
      const bool isCounted = depth_ == 0 ? evaluator_->isCounted_[each] != 0 : isCounted_;
      evaluator_->cycles_ += isCounted ? costOf(*each).cycles : 0;
      if (each->isTerminator())
        continue;
      Value* result = compute(*each, isCounted);
      if (result == nullptr)
        return false;
      set(each, result);
    }
    return --evaluator_->stepsLeft_ > 0;
  }

  /// Null if the terminator goes nowhere, or is not decided.
  [[nodiscard]] const Block* successorOf(const Block* block) const {
    const Instruction& exit = *block->last();
    if (exit.blocks().size() < 2)
      return exit.blocks().empty() ? nullptr : exit.blocks()[0];
    const Value* choice = get(exit.operand(0));
    return choice && choice->is<Number>() ? targetFor(exit, *choice->as<Number>()) : nullptr;
  }

private:
  [[nodiscard]] bool isRun(const Instruction& instruction) const {
    return depth_ != 0 || evaluator_->isMember_[&instruction] != 0;
  }

  Value* compute(const Instruction& instruction, bool isCounted) {
    std::vector<Value*> operands;
    for (Value* operand : instruction.operands())
      if (operands.emplace_back(get(operand)) == nullptr)
        return nullptr;
    --evaluator_->stepsLeft_;
    const Op op = instruction.op();
    if (callsStrlen(instruction))
      return measure(instruction, operands[1], isCounted);
    if (op == Op::Call)
      return call(instruction.directCallee(), std::span(operands).subspan(1), isCounted);
    Context& context = instruction.function().context();
    if (op == Op::Load)
      return load(instruction, operands[0]);
    Value* folded =
        foldConstants(context, op, instruction.type(), operands, instruction.elementType());
    // Dividing by zero gives some value.
    const bool isByZero = isDivision(op) && isZero(operands[1]);
    return isByZero ? context.number(instruction.type(), 0) : folded;
  }

  /// An input that would read outside a table never occurs.
  static Value* load(const Instruction& load, const Value* pointer) {
    const std::optional<GlobalOffset> address = asGlobalOffset(pointer);
    const Variable* table = address ? asConstantData(address->global) : nullptr;
    if (table == nullptr || !load.has(Flag::Private))
      return nullptr;
    const bool isOutside = static_cast<std::uint16_t>(address->offset) >= table->valueType().size();
    return isOutside ? load.function().context().number(load.type(), 0) : foldLoad(load, pointer);
  }

  /// A null pointer is never measured: it ends a table, or comes from outside one.
  Value* measure(const Instruction& call, const Value* text, bool isCounted) {
    constexpr long cyclesForEachCharacter = 12;
    const std::optional<long> length = isZero(text) ? 0 : lengthOfText(text);
    if (!length)
      return nullptr;
    evaluator_->cycles_ += isCounted ? cyclesForEachCharacter * (*length + 1) : 0;
    return call.function().context().number(call.type(), *length);
  }

  Value* call(const Function* callee, std::span<Value* const> arguments, bool isCounted) {
    if (callee == nullptr || !callee->isDefined() || depth_ == deepestCall)
      return nullptr;
    Activation inner(*evaluator_, depth_ + 1);
    inner.isCounted_ = isCounted;
    for (const Argument* parameter : callee->arguments())
      inner.set(parameter, arguments[parameter->index()]);
    const Block* from = nullptr;
    for (const Block* block = callee->entry(); block != nullptr && inner.runBlock(block, from);
         from = std::exchange(block, inner.successorOf(block)))
      if (const Instruction* exit = match(block->last(), Op::Return))
        return exit->operandCount() != 0 ? inner.get(exit->operand(0)) : nullptr;
    return nullptr;
  }

  Evaluator* evaluator_;
  unsigned depth_;
  bool isCounted_ = false;
  /// Not a `SideTable`, which would grow to the size of a huge function in each run of a slice.
  boost::unordered_flat_map<const Value*, Value*> values_;
};

Evaluator::Evaluator(const Slice& slice, const Slicer& slicer,
                     const std::vector<Instruction*>& counted)
    : slice_(&slice), slicer_(&slicer) {
  for (const Instruction* member : slice.members)
    isMember_[member] = 1;
  for (const Instruction* member : counted)
    isCounted_[member] = 1;
  const auto* first = slice.input->as<Instruction>();
  const Block* top = first != nullptr ? first->block() : slice.root->function().entry();
  spine_.push_back(slice.exit ? slice.exit->from : slice.root->block());
  while (spine_.back() != top)
    spine_.push_back(slicer.dominators().parent(spine_.back()));
  std::ranges::reverse(spine_);
}

/// A branch outside the slice changes nothing in it, so the run goes on at the next block that
/// every way to the root passes.
const Block* Evaluator::skipFrom(const Block* block) const {
  const auto positionOf = [&](const Block* each) { return slicer_->positionOf(each->last()); };
  const auto next = std::ranges::upper_bound(spine_, positionOf(block), {}, positionOf);
  return next == spine_.end() ? nullptr : *next;
}

std::optional<std::uint64_t> Evaluator::run(std::uint64_t input) {
  ++runs_;
  stepsLeft_ = mostSteps;
  Activation activation(*this, 0);
  activation.set(slice_->input,
                 slice_->root->function().context().number(slice_->input->type(), input));
  const Block* from = nullptr;
  for (const Block* block = spine_.front(); block != nullptr && activation.runBlock(block, from);) {
    const Block* next =
        isMember_[block->last()] != 0 ? activation.successorOf(block) : skipFrom(block);
    if (block == spine_.back() && (!slice_->exit || next == slice_->exit->to)) {
      const Value* result = activation.get(slice_->root);
      if (result == nullptr || !result->is<Number>())
        break;
      return result->as<Number>()->toUnsigned();
    }
    from = std::exchange(block, next);
  }
  return std::nullopt;
}

} // namespace brisk::tables
