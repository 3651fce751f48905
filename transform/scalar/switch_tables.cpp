/// Cases that differ only in constants become one, which reads those from tables.
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>
#include <set>

namespace brisk {

namespace {

constexpr std::size_t fewestArms = 4;
constexpr std::size_t longestArm = 12;
/// What an arm's test and jump take, and so what its entries may.
constexpr std::size_t bytesPerArm = 7;

/// What a case does. Two that have the same `shape` differ only in their `numbers`.
struct Arm {
  Number* label;
  Block* block;
  std::vector<std::uintptr_t> shape;
  std::vector<Use> numbers;
};

bool mayVary(const Instruction& user, unsigned index) {
  const Op op = user.op();
  const auto* number = user.operand(index)->as<Number>();
  const bool takesData = op == Op::Store || op == Op::Call || op == Op::Return || op == Op::Phi ||
                         op == Op::Add || op == Op::Sub || (op >= Op::And && op <= Op::Xor);
  return takesData && number != nullptr && number->type().isInteger() &&
         number->type().bits() % 8 == 0;
}

std::optional<Arm> armOf(Number* label, Block& block) {
  Arm arm{label, &block};
  std::vector<const Value*> own;
  const auto addOperand = [&](Instruction& user, unsigned index) {
    const Value* operand = user.operand(index);
    const auto position = std::ranges::find(own, operand);
    if (mayVary(user, index))
      arm.numbers.push_back({&user, index});
    // Small numbers cannot be taken for addresses.
    arm.shape.push_back(mayVary(user, index)    ? operand->type().size()
                        : position != own.end() ? 16 + (position - own.begin())
                                                : reinterpret_cast<std::uintptr_t>(operand));
  };
  for (Instruction& instruction : block) {
    if (own.size() == longestArm || instruction.op() == Op::Phi ||
        instruction.blocks().size() > 1 ||
        std::ranges::any_of(instruction.uses(), [&](Use use) { return blockOfUse(use) != &block; }))
      return std::nullopt;
    arm.shape.insert(arm.shape.end(),
                     {static_cast<unsigned>(instruction.op()), instruction.operandCount(),
                      instruction.type().id(),
                      instruction.elementType() ? instruction.elementType().id() + 1 : 0,
                      instruction.has(Flag::Volatile)});
    for (unsigned index = 0; index < instruction.operandCount(); ++index)
      addOperand(instruction, index);
    own.push_back(&instruction);
  }
  for (const Block* next : block.successors()) {
    arm.shape.push_back(next->id());
    for (Instruction* phi : next->phis())
      addOperand(*phi, std::ranges::find(phi->blocks(), &block) - phi->blocks().begin());
  }
  return arm;
}

Number* numberAt(const Arm& arm, std::size_t column) {
  return arm.numbers[column].user->operand(arm.numbers[column].index)->as<Number>();
}

/// In order of their labels, the most arms that are alike.
std::vector<Arm> likeArmsOf(const Instruction& choice) {
  std::vector<std::vector<Arm>> groups;
  for (unsigned index = 1; index < choice.operandCount(); ++index) {
    Block& block = *choice.blocks()[index];
    auto arm = block.predecessors().size() == 1 && &block != choice.blocks()[0]
                   ? armOf(choice.operand(index)->as<Number>(), block)
                   : std::nullopt;
    if (!arm)
      continue;
    const auto group =
        std::ranges::find_if(groups, [&](const auto& arms) { return arms[0].shape == arm->shape; });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(std::move(*arm));
  }
  if (groups.empty())
    return {};
  std::vector<Arm> arms = std::ranges::max(groups, {}, &std::vector<Arm>::size);
  std::ranges::sort(arms, {}, [](const Arm& arm) { return arm.label->toUnsigned(); });
  return arms;
}

Variable* makeTable(const std::vector<Arm>& arms, std::size_t column, Module& module) {
  const Type type = numberAt(arms[0], column)->type();
  const std::uint64_t first = arms[0].label->toUnsigned();
  const std::uint64_t entries = arms.back().label->toUnsigned() - first + 1;
  std::vector<std::uint8_t> bytes(entries * type.size());
  for (const Arm& arm : arms)
    for (unsigned byte = 0; byte < type.size(); ++byte)
      bytes[(arm.label->toUnsigned() - first) * type.size() + byte] =
          numberAt(arm, column)->toUnsigned() >> (8 * byte);
  Variable* table = module.addVariable("cases", module.context().types.array(type, entries));
  table->setReadOnly();
  table->define(std::move(bytes));
  return table;
}

bool tabulate(Instruction& choice, Module& module) {
  const std::vector<Arm> arms = likeArmsOf(choice);
  std::set<const Block*> distinct;
  std::ranges::transform(arms, std::inserter(distinct, distinct.end()), &Arm::block);
  if (distinct.size() < fewestArms)
    return false;
  std::vector<std::size_t> columns;
  std::size_t width = 0;
  for (std::size_t column = 0; column < arms[0].numbers.size(); ++column)
    if (std::ranges::any_of(arms, [&](const Arm& arm) {
          return numberAt(arm, column) != numberAt(arms[0], column);
        })) {
      columns.push_back(column);
      width += numberAt(arms[0], column)->type().size();
    }
  const std::uint64_t span = arms.back().label->toUnsigned() - arms[0].label->toUnsigned();
  if (span > 255 || (span + 1) * width > distinct.size() * (bytesPerArm + width))
    return false;

  Block& shared = *arms[0].block;
  Builder builder(*shared.first());
  Value* index = builder.resize(
      builder.binaryWith(Op::Add, builder.resize(choice.operand(0), 8), -arms[0].label->value()),
      16);
  std::vector<Instruction*> loads;
  for (const std::size_t column : columns) {
    const Type type = numberAt(arms[0], column)->type();
    loads.push_back(
        builder.load(type, builder.gep(type, makeTable(arms, column, module), {index})));
    loads.back()->set(Flag::Private);
  }
  for (std::size_t i = 0; i < columns.size(); ++i)
    arms[0].numbers[columns[i]].user->setOperand(arms[0].numbers[columns[i]].index, loads[i]);
  for (const Arm& arm : arms) {
    for (Instruction *kept = shared.last(), *twin = arm.block->last(); twin != nullptr;
         kept = kept->previous(), twin = twin->previous())
      keepCommonFacts(*kept, *twin);
    choice.replaceBlock(arm.block, &shared);
  }
  return true;
}

/// A case that leads straight to a join gets an empty arm, like its fellows.
Changed separateArms(Block& block) {
  auto changed = Changed::No;
  for (Block* target : block.successors())
    if (target->predecessors().size() > 1 && target->first()->op() == Op::Phi) {
      block.splitEdgeTo(*target);
      changed = Changed::Yes;
    }
  return changed;
}

} // namespace

Changed tabulateSwitches(Module& module, PassContext& context) {
  auto changed = Changed::No;
  for (Function* function : module.definedFunctions())
    for (Block* block : function->blocks()) {
      Instruction& choice = *block->terminator();
      if (choice.op() != Op::Switch || choice.operandCount() <= fewestArms)
        continue;
      changed |= separateArms(*block);
      changed |= counted(context, "switches made tables", tabulate(choice, module) ? 1 : 0);
    }
  for (Function* function : module.definedFunctions())
    changed |= eraseUnreachableBlocks(*function);
  return changed;
}

} // namespace brisk
