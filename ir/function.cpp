#include "ir/function.h"

#include "ir/module.h"

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

/// Up to this many instructions fit the processor's cache with room to spare.
constexpr std::size_t mostThatFit = 512;

/// A pass over a large program finds each function out of the cache. Asking for it all at once
/// takes little longer than waiting for one instruction.
template <class T>
void prefetchAll(const std::vector<std::unique_ptr<T>>& objects) {
  for (const auto& object : objects | std::views::take(mostThatFit))
    prefetch(object.get());
}

template <class T>
void prefetchAt(const std::vector<std::unique_ptr<T>>& objects, std::size_t index) {
  if (index < objects.size())
    prefetch(objects[index].get());
}

} // namespace

Function::Function(Module& module, Type functionType)
    : Global(ValueKind::Function, module, module.context().types.pointer(functionType)) {
  for (const Type parameter : functionType.parameters())
    appendArgument(parameter);
}

Context& Function::context() const { return module().context(); }

std::vector<Argument*> Function::arguments() const {
  return {std::from_range, arguments_ | std::views::transform(&std::unique_ptr<Argument>::get)};
}

Argument* Function::appendArgument(Type type) {
  ++revision_;
  arguments_.push_back(std::make_unique<Argument>(*this, type, arguments_.size()));
  arguments_.back()->id_ = valueCount_++;
  return arguments_.back().get();
}

Argument* Function::addArgument(Type type) {
  Argument* argument = appendArgument(type);
  setResultType(valueType().result());
  return argument;
}

void Function::removeArgument(unsigned index) {
  assert(arguments_[index]->isUnused());
  ++revision_;
  arguments_.erase(arguments_.begin() + index);
  for (; index < arguments_.size(); ++index)
    arguments_[index]->index_ = index;
  setResultType(valueType().result());
}

void Function::setResultType(Type result) {
  const std::vector parameters(std::from_range, arguments_ | std::views::transform(&Value::type));
  TypeGraph& types = context().types;
  const Type old = valueType();
  setType(types.pointer(types.function(result, parameters, old.isVariadic(), old.convention())));
}

Snapshot<Block> Function::blocks() const {
  prefetchAll(blocks_);
  prefetchAll(instructions_);
  std::vector<Block*> live;
  live.reserve(blocks_.size());
  for (const auto& block : blocks_)
    if (isCompact() || !block->isErased())
      live.push_back(block.get());
  return Snapshot(std::move(live));
}

Snapshot<Instruction> Function::instructions() const {
  prefetchAll(instructions_);
  // Following the links would wait for one cache miss after another.
  if (isCompact())
    return Snapshot<Instruction>(
        {std::from_range,
         instructions_ | std::views::transform(&std::unique_ptr<Instruction>::get)});
  std::vector<Instruction*> live;
  live.reserve(instructions_.size());
  for (const auto& block : blocks_)
    for (Instruction& instruction : *block)
      live.push_back(&instruction);
  return Snapshot(std::move(live));
}

/// Most walks go roughly in the order of the ids, which tells what the links will lead to.
void Function::prefetchAfter(const Block& block) const {
  if (instructions_.size() <= mostThatFit || block.first() == nullptr)
    return;
  prefetchAt(blocks_, block.id() + prefetchDistance);
  const std::size_t first = block.first()->id();
  const std::size_t last = std::min<std::size_t>(block.last()->id(), first + 2 * prefetchDistance);
  for (std::size_t id = first; id <= last; ++id)
    prefetchAt(instructions_, id + prefetchDistance);
}

Block* Function::addBlock(std::string name) {
  ++revision_;
  Block* block = blocks_.emplace_back(std::make_unique<Block>(*this)).get();
  block->id_ = blocks_.size() - 1;
  block->name = std::move(name);
  return block;
}

void Function::eraseBlock(Block& block) {
  for (const Block* successor : block.successors())
    successor->removePhiInputs(&block);
  for (Instruction& instruction : block) {
    if (!instruction.isUnused())
      instruction.replaceAllUsesWith(context().undefined(instruction.type()));
    instruction.erase();
  }
  block.isErased_ = true;
  ++revision_;
}

void Function::eraseBody() {
  for (const auto& instruction : instructions_)
    instruction->dropOperands();
  instructions_.clear();
  blocks_.clear();
  ++revision_;
  compact();
}

Instruction* Function::create(Op op, Type type, std::span<Value* const> operands) {
  ++revision_;
  Instruction* created = instructions_.emplace_back(std::make_unique<Instruction>(op, type)).get();
  created->id_ = valueCount_++;
  for (Value* operand : operands)
    created->addOperand(operand);
  return created;
}

Instruction* Function::duplicate(const Instruction& original) {
  Instruction* copy = create(original.op(), original.type(), original.operands());
  copy->setName(original.name());
  copy->copyFlagsFrom(original);
  copy->setBounds(original.bounds());
  copy->setElementType(original.elementType());
  copy->location = original.location;
  for (Block* block : original.blocks())
    copy->addBlock(block);
  return copy;
}

void Function::orderBlocks(std::span<const unsigned> ids) {
  std::vector<std::size_t> ranks(blocks_.size(), ids.size());
  for (std::size_t rank = 0; rank < ids.size(); ++rank)
    ranks[ids[rank]] = rank;
  ++revision_;
  std::ranges::stable_sort(blocks_, {}, [&](const auto& block) { return ranks[block->id()]; });
}

void Function::compact() {
  if (isCompact())
    return;
  std::erase_if(blocks_, [](const auto& block) { return block->isErased(); });
  valueCount_ = 0;
  for (const auto& argument : arguments_)
    argument->id_ = valueCount_++;
  unsigned blockId = 0;
  for (const auto& block : blocks_) {
    block->id_ = blockId++;
    for (Instruction& instruction : *block)
      instruction.id_ = valueCount_++;
  }

  std::vector<std::unique_ptr<Instruction>> ordered(valueCount_ - arguments_.size());
  for (const auto [index, instruction] : std::views::enumerate(instructions_)) {
    prefetchAt(instructions_, index + prefetchDistance);
    if (instruction->isErased())
      instruction->dropOperands();
    else
      ordered[instruction->id() - arguments_.size()] = std::move(instruction);
  }
  assert(std::ranges::all_of(instructions_,
                             [](const auto& left) { return !left || left->isUnused(); }));
  instructions_ = std::move(ordered);
  compactedAt_ = ++revision_;
}

} // namespace brisk
