/// Tidies the pointers that a loop moves by irregular amounts, as a parser or an unpacker does.
/// Each costs two bytes of zero page, and each copy of one costs twelve cycles.
#include "ir/address.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;
using scev::Expr;

/// Rotating `while (c = *p++)` leaves both `p` and `p + 1` going round. The lower serves for both,
/// since Y can reach upwards from it.
Changed mergeTwins(Nest& nest, const Loop& loop) {
  scev::Evolution& evolution = nest.evolution();
  const auto input = [&](const Instruction* phi, const Block* from) {
    return evolution.of(phi->incoming(from), from);
  };
  std::vector<Instruction*> cursors = loop.header()->phis();
  std::erase_if(cursors, [&](Instruction* phi) {
    return !phi->type().isPointer() || evolution.of(phi)->recursIn(loop);
  });
  auto changed = Changed::No;
  for (Instruction* upper : cursors) {
    for (Instruction* lower : cursors) {
      if (lower->isErased())
        continue;
      const auto gapFrom = [&](const Block* from) {
        return constantDifference(input(upper, from), input(lower, from));
      };
      if (const auto gap = gapFrom(loop.preheader()); gap > 0 && gap == gapFrom(loop.latch())) {
        Builder builder(*loop.header()->firstNonPhi());
        upper->replaceWith(advance(builder, lower, *gap));
        evolution.forget(loop);
        nest.context.count("cursors merged");
        changed = Changed::Yes;
        break;
      }
    }
  }
  return changed;
}

/// Rotating a test that extends a counter leaves the extension going round as well.
Changed mergeExtensions(Nest& nest, const Loop& loop) {
  scev::Evolution& evolution = nest.evolution();
  const auto first = [&](const Instruction* phi) {
    return evolution.of(phi->incoming(loop.preheader()), loop.preheader());
  };
  auto changed = Changed::No;
  for (Instruction* wide : loop.header()->phis()) {
    const Instruction* extension = matchExtension(wide->incoming(loop.latch()));
    if (extension == nullptr)
      continue;
    const unsigned bits = wide->type().bits();
    const bool isSigned = extension->op() == Op::SExt;
    for (Instruction* narrow : loop.header()->phis()) {
      if (narrow->incoming(loop.latch()) != extension->operand(0) ||
          evolution.convert(first(narrow), bits, isSigned, loop.preheader()) != first(wide))
        continue;
      wide->replaceWith(Builder(*loop.header()->firstNonPhi()).resize(narrow, bits, isSigned));
      evolution.forget(loop);
      nest.context.count("extended counters merged");
      changed = Changed::Yes;
      break;
    }
  }
  return changed;
}

/// The one use that needs the pointer itself, if that is a phi. An access through `p + 2` is made
/// through `p`.
std::optional<Use> onlyHandOver(const Instruction& bump) {
  std::optional<Use> found;
  for (const Use use : bump.uses()) {
    const auto& user = *use.user->as<Instruction>();
    if (isAccess(user) && use.index == 0)
      continue;
    if (found || user.op() != Op::Phi)
      return std::nullopt;
    found = use;
  }
  return found;
}

bool isBump(const Instruction& instruction) {
  return instruction.op() == Op::Gep && offsetOf(instruction).terms.empty() &&
         offsetOf(instruction).constant >= 0;
}

/// After `c = *p++`, often only one arm needs the new `p`, while the other reads on through the
/// old.
long moveBumpsIntoArms(Function& function) {
  const Dominators dominators(function);
  const Loops loops(dominators);
  struct Move {
    Instruction* bump;
    Block* arm;
    std::vector<Use> uses;
  };
  std::vector<Move> moves;
  for (Instruction* bump : function.instructions()) {
    const Block* home = bump->block();
    if (!isBump(*bump) || match(bump->operand(0), Op::Phi) == nullptr ||
        loops.loopOf(home) == nullptr || home->terminator()->op() != Op::Branch)
      continue;
    std::vector<Use> uses(std::from_range, bump->uses());
    std::erase_if(uses,
                  [](Use use) { return isAccess(*use.user->as<Instruction>()) && use.index == 0; });
    for (Block* arm : home->successors()) {
      const auto isWithin = [&](const Block* block) { return dominators.dominates(arm, block); };
      const bool isOwn = std::ranges::all_of(
          arm->predecessors(), [&](const Block* from) { return from == home || isWithin(from); });
      if (isOwn && !isWithin(home) && loops.loopOf(home)->contains(arm) && !uses.empty() &&
          std::ranges::all_of(uses, isWithin, blockOfUse))
        moves.push_back({bump, arm, uses});
    }
  }
  std::map<const Block*, Block*> entries; // By arm, which may be the header of a loop.
  for (const auto& [bump, arm, uses] : moves) {
    Block*& entry = entries[arm];
    if (entry == nullptr)
      entry = arm->predecessors().size() == 1 ? arm : bump->block()->splitEdgeTo(*arm);
    Instruction* copy = function.duplicate(*bump);
    copy->moveBefore(*entry->firstNonPhi());
    for (const Use use : uses)
      use.user->setOperand(use.index, copy);
    eraseIfDead(bump);
  }
  return std::ssize(moves);
}

} // namespace

Changed mergeCursors(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, [](Nest& nest, const Loop& loop) {
    Changed changed = mergeExtensions(nest, loop);
    return changed |= mergeTwins(nest, loop);
  });
}

Changed delayBumps(Function& function, PassContext& context) {
  const Dominators dominators(function);
  const Loops loops(dominators);
  std::vector<std::pair<Instruction*, Use>> late;
  for (Instruction* bump : function.instructions()) {
    if (!isBump(*bump))
      continue;
    const auto use = onlyHandOver(*bump);
    const auto isLater = [&](Use other) {
      return other.user != use->user && other.user->as<Instruction>()->block() != bump->block();
    };
    const Loop* loop = loops.loopOf(bump->block());
    if (use && loop != nullptr && loops.loopOf(use->user->as<Instruction>()->block()) == loop &&
        loop->header() != use->user->as<Instruction>()->block() &&
        std::ranges::any_of(bump->uses(), isLater))
      late.emplace_back(bump, *use);
  }
  for (const auto& [bump, use] : late) {
    auto& phi = *use.user->as<Instruction>();
    Block* from = phi.blocks()[use.index];
    Block* edge = from->successors().size() == 1 ? from : from->splitEdgeTo(*phi.block());
    Instruction* copy = function.duplicate(*bump);
    copy->moveBefore(*edge->terminator());
    phi.setIncoming(edge, copy);
  }
  return counted(context, "pointer bumps delayed", std::ssize(late) + moveBumpsIntoArms(function));
}

} // namespace brisk
