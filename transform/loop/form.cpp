#include "transform/loop/form.h"

#include "analysis/cost.h"
#include "ir/builder.h"
#include "transform/utils/edit.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>

namespace brisk::loop {

namespace {

Changed separateExits(const Dominators& dominators, const Loops& loops) {
  auto changed = Changed::No;
  for (Block* block : dominators.order()) {
    const Loop* loop = loops.loopOf(block);
    if (loop == nullptr)
      continue;
    for (Block* target : block->successors()) {
      if (!loop->contains(target) && target->predecessors().size() > 1) {
        block->splitEdgeTo(*target);
        changed = Changed::Yes;
      }
    }
  }
  return changed;
}

Changed separateEntries(const Loop& loop) {
  std::vector<Block*> outside;
  std::vector<Block*> inside;
  for (Block* from : loop.header()->predecessors())
    (loop.contains(from) ? inside : outside).push_back(from);
  const bool needsPreheader = loop.preheader() == nullptr;
  const bool needsLatch =
      inside.size() > 1 || (inside[0]->terminator()->op() != Op::Jump && !isRotated(loop));
  if (needsPreheader)
    splitPredecessors(*loop.header(), outside);
  if (needsLatch)
    splitPredecessors(*loop.header(), inside);
  return needsPreheader || needsLatch ? Changed::Yes : Changed::No;
}

} // namespace

Changed makeCanonical(Function& function) {
  auto changed = Changed::No;
  while (true) {
    const Dominators dominators(function);
    const Loops loops(dominators);
    if (separateExits(dominators, loops) == Changed::Yes) {
      changed = Changed::Yes;
      continue;
    }
    for (const Loop& loop : loops.all())
      changed |= separateEntries(loop);
    return changed;
  }
}

void closeOverExits(const Loop& loop, const Dominators& dominators) {
  const std::vector<Edge> exits = loop.exits();
  for (Instruction* value : instructionsOf(loop)) {
    std::vector<Use> outside;
    std::ranges::copy_if(value->uses(), std::back_inserter(outside),
                         [&](Use use) { return !loop.contains(blockOfUse(use)); });
    if (outside.empty())
      continue;
    SsaUpdater updater(value->type(), value->name());
    std::vector<Instruction*> phis;
    for (const Edge& exit : exits) {
      if (!dominators.dominates(value->block(), exit.from))
        continue;
      Instruction* phi = phis.emplace_back(Builder(*exit.to->first()).phi(value->type()));
      phi->addPair(value, exit.from);
      phi->setName(value->name());
      updater.define(exit.to, phi);
    }
    for (const Use use : outside)
      use.user->setOperand(use.index, updater.atEnd(blockOfUse(use)));
    for (Instruction* phi : phis)
      if (phi->isUnused())
        phi->erase();
  }
}

bool isRotated(const Loop& loop) {
  const Instruction& end = *loop.latch()->terminator();
  return end.op() == Op::Branch && loop.contains(end.blocks()[0]) != loop.contains(end.blocks()[1]);
}

unsigned stayingSide(const Loop& loop) {
  return loop.latch()->terminator()->blocks()[0] == loop.header() ? 0 : 1;
}

bool isDelay(const Loop& loop) {
  return std::ranges::any_of(
      loop.blocks(), [](const Block* block) { return block->terminator()->has(Flag::Delay); });
}

long sizeOf(const Loop& loop) {
  long bytes = 0;
  for (const Block* block : loop.blocks())
    bytes += costOf(*block).bytes;
  return bytes;
}

Instruction& endOfBody(const Loop& loop) {
  Instruction& end = *loop.latch()->terminator();
  const bool endsInTest = end.operandCount() == 1 && end.operand(0) == end.previous() &&
                          isComparison(end.previous()->op());
  return endsInTest ? *end.previous() : end;
}

void endWithBranch(Block& block, Value* condition, Block* ifTrue, Block* ifFalse) {
  Builder(*block.terminator()).branch(condition, ifTrue, ifFalse);
  block.last()->erase();
}

void stayWhile(Instruction& exit, const Loop& loop, Value* condition) {
  if (!loop.contains(exit.blocks()[0])) {
    Block* out = exit.blocks()[0];
    exit.setBlock(0, exit.blocks()[1]);
    exit.setBlock(1, out);
  }
  exit.setOperand(0, condition);
}

} // namespace brisk::loop
