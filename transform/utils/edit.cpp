#include "transform/utils/edit.h"

#include "analysis/dominators.h"
#include "ir/builder.h"

#include <algorithm>
#include <ranges>

namespace brisk {

Changed counted(PassContext& context, const std::string& event, long times) {
  if (times == 0)
    return Changed::No;
  context.count(event, times);
  return Changed::Yes;
}

Changed eraseIfDead(Value* value) {
  auto changed = Changed::No;
  std::vector<Value*> candidates{value};
  while (!candidates.empty()) {
    auto* instruction = candidates.back()->as<Instruction>();
    candidates.pop_back();
    if (instruction == nullptr || instruction->isErased() || !instruction->isUnused() ||
        instruction->hasSideEffects())
      continue;
    candidates.append_range(instruction->operands());
    instruction->erase();
    changed = Changed::Yes;
  }
  return changed;
}

void keepCommonFacts(Instruction& kept, const Instruction& dropped) {
  for (const Flag flag : {Flag::Private, Flag::Increment, Flag::Inside})
    kept.set(flag, kept.has(flag) && dropped.has(flag));
  if (kept.bounds() != dropped.bounds())
    kept.setBounds(std::nullopt);
}

void jumpStraightTo(Block& block, Block* target) {
  for (const Block* successor : block.successors())
    if (successor != target)
      successor->removePhiInputs(&block);
  Instruction* old = block.terminator();
  Builder(*old).jump(target);
  old->erase();
}

Changed dropCases(Instruction& choice,
                  const std::function<bool(const Number&, const Block*)>& isDropped) {
  auto changed = Changed::No;
  for (unsigned index = choice.operandCount() - 1; index != 0; --index) {
    const Block* target = choice.blocks()[index];
    if (!isDropped(*choice.operand(index)->as<Number>(), target))
      continue;
    choice.removePair(index);
    if (!std::ranges::contains(choice.blocks(), target))
      target->removePhiInputs(choice.block());
    changed = Changed::Yes;
  }
  return changed;
}

Block* splitPredecessors(Block& block, std::span<Block* const> predecessors) {
  const std::vector<Block*> moved(std::from_range, predecessors);
  Block* middle = block.function().addBlock();
  Builder builder(*middle, block.firstNonPhi()->location);
  for (Instruction* phi : block.phis()) {
    Value* input = phi->incoming(moved.front());
    if (std::ranges::any_of(moved, [&](Block* from) { return phi->incoming(from) != input; })) {
      Instruction* merged = builder.phi(phi->type());
      merged->setName(phi->name());
      for (Block* from : moved)
        merged->addPair(phi->incoming(from), from);
      input = merged;
    }
    phi->addPair(input, middle);
  }
  builder.jump(&block);
  for (const Block* from : moved) {
    block.removePhiInputs(from);
    from->terminator()->replaceBlock(&block, middle);
  }
  return middle;
}

void mergeIntoPredecessor(Block& block) {
  Block* predecessor = block.predecessors().front();
  for (Instruction* phi : block.phis())
    phi->replaceWith(phi->operand(0));
  predecessor->terminator()->erase();
  for (const Block* successor : block.successors())
    successor->renamePhiInputs(&block, predecessor);
  for (Instruction& instruction : block)
    instruction.moveTo(*predecessor);
  block.function().eraseBlock(block);
}

SideTable<Block, char> findCycleEntries(const Function& function) {
  const std::vector<unsigned> order = reversePostorder(controlFlowOf(function));
  std::vector<unsigned> position(function.blockCount());
  for (unsigned index = 0; index < order.size(); ++index)
    position[order[index]] = index;
  SideTable<Block, char> isEntry;
  for (const Block* block : function.blocks())
    for (const Block* predecessor : block->predecessors())
      if (position[predecessor->id()] >= position[block->id()])
        isEntry[block] = 1;
  return isEntry;
}

Changed eraseUnreachableBlocks(Function& function) {
  std::vector<char> isReached(function.blockCount());
  for (const unsigned id : reversePostorder(controlFlowOf(function)))
    isReached[id] = 1;
  auto changed = Changed::No;
  for (Block* block : function.blocks()) {
    if (isReached[block->id()] == 0) {
      function.eraseBlock(*block);
      changed = Changed::Yes;
    }
  }
  return changed;
}

} // namespace brisk
