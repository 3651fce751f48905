/// Folds decided branches and removes blocks that only lead on, until neither finds work.
#include "ir/control_flow.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>

namespace brisk {

namespace {

bool isDeadEnd(const Block* block) { return block->first()->op() == Op::Unreachable; }

/// The only place where a branch or switch can go, or null.
Block* decidedTarget(const Instruction& exit) {
  if (const auto* number = exit.operand(0)->as<Number>())
    return targetFor(exit, *number);
  const auto taken = std::ranges::find_if_not(exit.blocks(), isDeadEnd);
  Block* first = taken != exit.blocks().end() ? *taken : exit.blocks().front();
  const bool isDecided = exit.operand(0)->is<Undefined>() ||
                         std::ranges::all_of(exit.blocks(), [&](const Block* target) {
                           return target == first || isDeadEnd(target);
                         });
  return isDecided ? first : nullptr;
}

Changed foldTerminator(Block& block) {
  Instruction& exit = *block.terminator();
  if (exit.op() != Op::Branch && exit.op() != Op::Switch)
    return Changed::No;
  Value* tested = exit.operand(0);
  if (Block* target = decidedTarget(exit)) {
    jumpStraightTo(block, target);
    eraseIfDead(tested);
    return Changed::Yes;
  }
  if (exit.op() == Op::Branch)
    return Changed::No;
  const Changed dropped = dropCases(
      exit, [&](const Number&, const Block* target) { return target == exit.blocks()[0]; });
  if (exit.operandCount() != 2)
    return dropped;
  Builder builder(exit);
  builder.branch(builder.binary(Op::Eq, tested, exit.operand(1)), exit.blocks()[1],
                 exit.blocks()[0]);
  exit.erase();
  return Changed::Yes;
}

Changed endAtNoReturn(Block& block) {
  for (Instruction& call : block) {
    const auto* callee = call.op() == Op::Call ? call.callee()->as<Function>() : nullptr;
    if (callee == nullptr || !callee->has(Trait::NoReturn) || call.next()->op() == Op::Unreachable)
      continue;
    Block* rest = block.splitBefore(*call.next());
    block.terminator()->erase();
    Builder(block, call.location).unreachable();
    block.function().eraseBlock(*rest);
    return Changed::Yes;
  }
  return Changed::No;
}

/// Where a block of nothing but phis and a jump leads, if only the phis there use its own.
Block* forwardedTo(const Block& block) {
  const Instruction& exit = *block.firstNonPhi();
  if (exit.op() != Op::Jump || exit.blocks()[0] == &block)
    return nullptr;
  for (const Instruction* phi : block.phis())
    if (std::ranges::any_of(phi->uses(), [&](Use use) { return blockOfUse(use) != &block; }))
      return nullptr;
  return exit.blocks()[0];
}

/// What `phi` receives when control comes from `from` by way of `through`.
Value* inputVia(const Instruction& phi, const Block& through, const Block* from) {
  Value* input = phi.incoming(&through);
  const Instruction* inner = match(input, Op::Phi);
  return inner != nullptr && inner->block() == &through ? inner->incoming(from) : input;
}

Changed bypass(Block& block, Block& target) {
  auto changed = Changed::No;
  const std::vector<Instruction*> phis = target.phis();
  for (Block* from : std::vector(std::from_range, block.predecessors())) {
    const bool clashes = std::ranges::any_of(phis, [&](const Instruction* phi) {
      const Value* direct = phi->incoming(from);
      return direct != nullptr && direct != inputVia(*phi, block, from);
    });
    if (clashes)
      continue;
    for (Instruction* phi : phis)
      phi->setIncoming(from, inputVia(*phi, block, from));
    block.removePhiInputs(from);
    from->terminator()->replaceBlock(&block, &target);
    changed = Changed::Yes;
  }
  if (block.predecessors().empty())
    block.function().eraseBlock(block);
  return changed;
}

/// A branch that only chooses between 1 and 0 is its own condition.
Changed flattenTruthValue(Block& block) {
  Instruction& branch = *block.terminator();
  if (branch.op() != Op::Branch)
    return Changed::No;
  for (const unsigned side : {0, 1}) {
    const Block* arm = branch.blocks()[side];
    const Block* join = branch.blocks()[1 - side];
    if (arm->predecessors().size() != 1 || arm->first()->op() != Op::Jump ||
        forwardedTo(*arm) != join || join->predecessors().size() != 2 || join->phis().size() != 1)
      continue;
    Instruction& phi = *join->first();
    Builder builder(branch);
    if (Value* flag = truthValue(builder, branch.operand(0), phi.incoming(side == 0 ? arm : &block),
                                 phi.incoming(side == 0 ? &block : arm))) {
      phi.replaceWith(flag);
      return Changed::Yes;
    }
  }
  return Changed::No;
}

bool followsDirectly(const Block& block) {
  return block.predecessors().size() == 1 && block.predecessors()[0] != &block &&
         block.predecessors()[0]->terminator()->op() == Op::Jump;
}

Changed foldTerminators(Function& function) {
  auto changed = Changed::No;
  for (Block* block : function.blocks()) {
    changed |= flattenTruthValue(*block);
    changed |= foldTerminator(*block);
  }
  return changed;
}

Changed removeNeedlessBlocks(Function& function) {
  auto changed = Changed::No;
  for (Block* block : function.blocks()) {
    while (!block->isErased() && block->terminator()->op() == Op::Jump &&
           followsDirectly(*block->terminator()->blocks()[0])) {
      mergeIntoPredecessor(*block->terminator()->blocks()[0]);
      changed = Changed::Yes;
    }
  }
  // A loop keeps the one block that gathers its entries or its back edges.
  const SideTable<Block, char> isCycleEntry = findCycleEntries(function);
  for (Block* block : function.blocks()) {
    Block* target = block != function.entry() ? forwardedTo(*block) : nullptr;
    if (target != nullptr && (isCycleEntry[target] == 0 || block->predecessors().size() == 1))
      changed |= bypass(*block, *target);
  }
  return changed;
}

} // namespace

Changed simplifyControlFlow(Function& function, PassContext& /*context*/) {
  auto changed = Changed::No;
  for (Block* block : function.blocks())
    changed |= endAtNoReturn(*block);
  for (;;) {
    auto progress = foldTerminators(function);
    progress |= eraseUnreachableBlocks(function);
    progress |= removeNeedlessBlocks(function);
    if (progress == Changed::No)
      break;
    changed = Changed::Yes;
  }
  if (changed == Changed::Yes) {
    const Graph graph = controlFlowOf(function);
    function.orderBlocks(readingOrder(graph, DominatorTree(graph)));
  }
  return changed;
}

} // namespace brisk
