/// Steps a pointer as late as possible. While the old and the new value are both wanted they take
/// two places in zero page, and each copy between them costs twelve cycles.
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"
#include "transform/utils/ssa_updater.h"

#include <algorithm>

namespace brisk {

namespace {

/// The one use that needs the pointer itself, if that is a phi. An access through `p + 2` is made
/// through `p`.
std::optional<Use> onlyHandOver(const Instruction& bump) {
  std::optional<Use> found;
  for (const Use use : bump.uses()) {
    if (isAccessThrough(use))
      continue;
    if (found || match(use.user, Op::Phi) == nullptr)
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
    std::erase_if(uses, isAccessThrough);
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

/// A bump that only a phi needs whole is made on the way there.
long moveBumpsToJoins(Function& function) {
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
  return std::ssize(late);
}

/// How far the instruction moves a pointer or a wide integer, if that is a constant.
std::optional<std::int64_t> distanceMoved(Instruction& instruction) {
  if (instruction.op() == Op::Gep)
    return isBump(instruction) ? std::optional(offsetOf(instruction).constant) : std::nullopt;
  const auto sum =
      instruction.type().bits() > 8 ? matchConstant(&instruction, Op::Add) : std::nullopt;
  return sum ? std::optional(sum->number->toSigned()) : std::nullopt;
}

/// After `op = *pc++`, the simplifier has made each later `pc++` an offset from the old `pc`. Where
/// the first bump is made anyway, they go on from that.
bool buildOn(Instruction& bump, const Dominators& dominators) {
  const auto distance = distanceMoved(bump);
  if (!distance || match(bump.operand(0), Op::Phi) == nullptr ||
      std::ranges::none_of(bump.uses(),
                           [](Use use) { return match(use.user, Op::Phi) != nullptr; }))
    return false;
  std::vector<Instruction*> later;
  for (const Use use : bump.operand(0)->uses()) {
    if (blockOfUse(use) == bump.block() || !dominators.dominates(bump.block(), blockOfUse(use)))
      continue;
    if (distanceMoved(*later.emplace_back(use.user->as<Instruction>())) < distance)
      return false;
  }
  for (Instruction* each : later) {
    Builder builder(*each);
    each->replaceWith(loop::advance(builder, &bump, *distanceMoved(*each) - *distance));
  }
  return !later.empty();
}

long chainBumps(Function& function) {
  const Dominators dominators(function);
  return std::ranges::count_if(function.instructions(), [&](Instruction* each) {
    return !each->isErased() && (each->op() == Op::Gep || each->op() == Op::Add) &&
           buildOn(*each, dominators);
  });
}

/// Where the way out of a loop wants a counter's old value, only the way round steps it.
long moveBumpsPastExits(Function& function) {
  const Dominators dominators(function);
  const Loops loops(dominators);
  std::vector<std::pair<Instruction*, Block*>> late;
  for (const Loop& loop : loops.all())
    for (Instruction* phi : loop.header()->phis()) {
      const Block* latch = loop.latch();
      auto* bump = latch != nullptr ? phi->incoming(latch)->as<Instruction>() : nullptr;
      if (bump != nullptr && bump->block() == latch && latch->successors().size() > 1 &&
          distanceMoved(*bump) && bump->operand(0) == phi && bump->hasOneUse() &&
          isUsedOutside(*phi, loop))
        late.emplace_back(bump, loop.header());
    }
  std::map<const Block*, Block*> waysRound; // By header.
  for (const auto& [bump, header] : late) {
    Block*& way = waysRound[header];
    if (way == nullptr)
      way = bump->block()->splitEdgeTo(*header);
    bump->moveBefore(*way->terminator());
  }
  return std::ssize(late);
}

} // namespace

Changed delayBumps(Function& function, PassContext& context) {
  long moved = moveBumpsToJoins(function);
  moved += moveBumpsIntoArms(function);
  moved += moveBumpsPastExits(function);
  return counted(context, "pointer bumps delayed", moved + chainBumps(function));
}

} // namespace brisk
