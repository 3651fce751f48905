#include "ir/interpreter/code.h"

#include "ir/address.h"

namespace brisk::interpreter {

namespace {

class Flattener {
public:
  Flattener(const Function& function, const Memory& memory)
      : function_(function), memory_(memory),
        code_{.function = &function, .firstConstant = function.valueCount()} {}

  Code run() {
    for (const Instruction* instruction : function_.instructions())
      if (instruction->op() == Op::Phi)
        inputSlots_[instruction] = code_.firstConstant++;
    for (const Block* block : function_.blocks()) {
      starts_[block] = code_.steps.size();
      for (const Instruction& instruction : *block)
        add(instruction);
    }
    for (Step& step : code_.steps)
      if (classOf(step.op) == OpClass::Terminator)
        resolveTargets(step);
    return std::move(code_);
  }

private:
  static void checkWidth(Type type) {
    if (type.isInteger() && type.bits() > 64)
      throw Stop{"integers wider than 64 bits cannot be interpreted"};
  }

  std::uint32_t constant(Bits value) {
    const auto [entry, isNew] = constantSlots_.try_emplace(value, code_.constants.size());
    if (isNew)
      code_.constants.push_back(value);
    return code_.firstConstant + entry->second;
  }

  std::uint32_t slotOf(const Value* value) {
    checkWidth(value->type());
    return value->isConstant() ? constant(memory_.valueOf(value)) : value->id();
  }

  Step usualStep(const Instruction& instruction) {
    checkWidth(instruction.type());
    const auto operands = instruction.operands();
    const auto slot = [&](std::size_t index) {
      return index < operands.size() ? slotOf(operands[index]) : constant(0);
    };
    Step step{.op = instruction.op(),
              .isWatched = instruction.bounds() || instruction.has(Flag::Volatile),
              .result = instruction.id(),
              .a = slot(0),
              .b = slot(1),
              .c = slot(2),
              .mask = maskOf(instruction.type()),
              .source = &instruction};
    if (step.op == Op::Load || step.op == Op::Store)
      step.bits = instruction.accessType().size() * 8;
    else if (!operands.empty())
      step.bits = operands[0]->type().bits();
    return step;
  }

  void add(const Instruction& instruction) {
    if (instruction.isTerminator())
      passPhiInputs(*instruction.block());
    Step step = usualStep(instruction);
    switch (step.op) {
    case Op::Phi: step.a = inputSlots_[&instruction]; break;
    case Op::Gep: return addAddress(step);
    case Op::Alloca:
      step.amount = code_.frameSize;
      code_.frameSize += std::max<std::uint64_t>(instruction.elementType().size(), 1);
      break;
    case Op::Call:
      step.b = code_.argumentLists.size();
      code_.argumentLists.emplace_back();
      for (const Value* argument : instruction.arguments())
        code_.argumentLists.back().push_back(slotOf(argument));
      break;
    default: break;
    }
    code_.steps.push_back(step);
  }

  void addAddress(Step step) {
    const AddressOffset offset = offsetOf(*step.source);
    const auto addTerm = [&](std::uint32_t index, std::int64_t scale) {
      step.b = index;
      step.amount = scale;
      code_.steps.push_back(step);
      step.a = step.result;
    };
    for (const auto& [index, scale] : offset.terms)
      addTerm(slotOf(index), scale);
    if (offset.constant != 0 || offset.terms.empty())
      addTerm(constant(1), offset.constant);
  }

  void passPhiInputs(const Block& block) {
    for (const Block* successor : block.successors())
      for (const Instruction* phi : successor->phis())
        code_.steps.push_back({.op = Op::Phi,
                               .result = inputSlots_[phi],
                               .a = slotOf(phi->incoming(&block)),
                               .mask = maskOf(phi->type()),
                               .source = phi});
  }

  void resolveTargets(Step& step) {
    const auto blocks = step.source->blocks();
    if (step.op == Op::Switch) {
      step.b = code_.caseTables.size();
      step.c = starts_[blocks[0]];
      auto& table = code_.caseTables.emplace_back();
      for (unsigned index = 1; index < blocks.size(); ++index)
        table[memory_.valueOf(step.source->operand(index))] = starts_[blocks[index]];
    } else if (!blocks.empty()) {
      step.b = starts_[blocks.front()];
      step.c = starts_[blocks.back()];
    }
  }

  const Function& function_;
  const Memory& memory_;
  Code code_;
  SideTable<Value, std::uint32_t> inputSlots_;
  SideTable<Block, std::uint32_t> starts_;
  std::unordered_map<Bits, std::uint32_t> constantSlots_;
};

} // namespace

Code flatten(const Function& function, const Memory& memory) {
  return Flattener(function, memory).run();
}

} // namespace brisk::interpreter
