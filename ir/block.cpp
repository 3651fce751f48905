#include "ir/block.h"

#include "ir/builder.h"
#include "ir/function.h"

#include <algorithm>

namespace brisk {

Block::Iterator Block::begin() const {
  function_->prefetchAfter(*this);
  return Iterator(first_);
}

Instruction* Block::firstNonPhi() const {
  Instruction* instruction = first_;
  while (instruction != nullptr && instruction->op() == Op::Phi)
    instruction = instruction->next();
  return instruction;
}

std::vector<Instruction*> Block::phis() const {
  std::vector<Instruction*> found;
  for (Instruction* phi = first_; phi != nullptr && phi->op() == Op::Phi; phi = phi->next())
    found.push_back(phi);
  return found;
}

SmallVector<Block*, 2> Block::successors() const {
  SmallVector<Block*, 2> distinct;
  const Instruction* exit = terminator();
  if (exit == nullptr)
    return distinct;
  // Most cases of a large switch have a block to themselves, which spares them the search.
  const bool isSwitch = exit->op() == Op::Switch;
  for (Block* target : exit->blocks())
    if ((isSwitch && target->edgeCounts_.size() == 1 && target->edgeCounts_[0] == 1) ||
        !std::ranges::contains(distinct, target))
      distinct.push_back(target);
  return distinct;
}

void Block::removePhiInputs(const Block* predecessor) const {
  for (Instruction* phi : phis())
    if (const auto found = std::ranges::find(phi->blocks(), predecessor);
        found != phi->blocks().end())
      phi->removePair(found - phi->blocks().begin());
}

void Block::renamePhiInputs(const Block* from, Block* to) const {
  for (Instruction* phi : phis())
    phi->replaceBlock(from, to);
}

Block* Block::splitBefore(Instruction& position) {
  Block* rest = function_->addBlock();
  for (auto moving = Iterator(&position); moving != end(); ++moving)
    moving->moveTo(*rest);
  for (const Block* successor : rest->successors())
    successor->renamePhiInputs(this, rest);
  Builder(*this, position.location).jump(rest);
  return rest;
}

Block* Block::splitEdgeTo(Block& successor) {
  Block* middle = function_->addBlock();
  terminator()->replaceBlock(&successor, middle);
  successor.renamePhiInputs(this, middle);
  Builder(*middle, terminator()->location).jump(&successor);
  return middle;
}

void Block::addEdgeFrom(Block* predecessor) {
  const auto found = std::ranges::find(predecessors_, predecessor);
  if (found != predecessors_.end()) {
    ++edgeCounts_[found - predecessors_.begin()];
    return;
  }
  predecessors_.push_back(predecessor);
  edgeCounts_.push_back(1);
}

void Block::removeEdgeFrom(const Block* predecessor) {
  const auto index = std::ranges::find(predecessors_, predecessor) - predecessors_.begin();
  if (--edgeCounts_[index] != 0)
    return;
  predecessors_.erase(predecessors_.begin() + index);
  edgeCounts_.erase(edgeCounts_.begin() + index);
}

} // namespace brisk
