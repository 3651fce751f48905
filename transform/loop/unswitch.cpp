/// Makes a test that no iteration can change once, before the loop, and gives each outcome a loop
/// of its own.
#include "ir/builder.h"
#include "transform/loop/nest.h"
#include "transform/loop/passes.h"
#include "transform/loop/replicate.h"
#include "transform/pipeline.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;

constexpr long largestUnswitched = 400;
constexpr unsigned mostTests = 3;

/// Comparisons are not hoisted, so one of invariants is still in the loop.
bool isDecidedBefore(const Value* selector, const Loop& loop) {
  const auto* test = selector->as<Instruction>();
  if (loop.isInvariant(selector))
    return !selector->isConstant();
  return isComparison(test->op()) && loop.isInvariant(test->operand(0)) &&
         loop.isInvariant(test->operand(1));
}

/// The tests that share a selector are decided together.
std::vector<Instruction*> testsOn(const Value* selector, const Loop& loop) {
  std::vector<Instruction*> tests;
  for (const Block* block : loop.blocks())
    if (Instruction* end = block->terminator();
        end->operandCount() != 0 && end->operand(0) == selector)
      tests.push_back(end);
  return tests;
}

/// The bytes of the loop that are still reached when `test` always goes to `target`.
long sizeWhen(const Loop& loop, const Instruction& test, const Block* target) {
  SideTable<Block, char> isReached;
  isReached[loop.header()] = 1;
  long bytes = 0;
  for (const Block* block : loop.blocks()) {
    if (isReached[block] == 0)
      continue;
    bytes += costOf(*block).bytes - (block == test.block() ? costOf(test).bytes : 0);
    for (const Block* next : block->successors())
      isReached[next] |= block != test.block() || next == target ? 1 : 0;
  }
  return bytes;
}

/// The value of a branch's condition that leads to `target`, or of the only case that does.
Value* selectorFor(const Instruction& test, const Block* target) {
  if (test.op() == Op::Branch)
    return test.function().context().boolean(test.blocks()[0] == target);
  const auto index = std::ranges::find(test.blocks(), target) - test.blocks().begin();
  return index != 0 && std::ranges::count(test.blocks(), target) == 1 ? test.operand(index)
                                                                      : nullptr;
}

void unswitchOn(Nest& nest, const Loop& loop, Instruction& test) {
  closeOverExits(loop, nest.dominators());
  Block* preheader = loop.preheader();
  Value* selector = test.operand(0);
  if (!loop.isInvariant(selector))
    selector->as<Instruction>()->moveBefore(*preheader->terminator());
  Instruction* dispatch = nest.function.duplicate(test);
  for (Block* target : test.block()->successors()) {
    CloneMap map;
    if (Value* known = selectorFor(test, target))
      map.set(selector, known);
    cloneBlocks(loop.blocks(), nest.function, map);
    addExitPhiInputs(loop.blocks(), map);
    jumpStraightTo(*map[test.block()], map[target]);
    for (unsigned index = 0; index < test.blocks().size(); ++index)
      if (test.blocks()[index] == target)
        dispatch->setBlock(index, map[loop.header()]);
  }
  loop.header()->removePhiInputs(preheader);
  preheader->terminator()->erase();
  dispatch->moveTo(*preheader);
}

/// Whether the value is a choice between 1 and -1.
bool isDirection(const Value* value) {
  const auto* choice = value->as<Instruction>();
  if (choice != nullptr && choice->op() == Op::SExt)
    return isDirection(choice->operand(0));
  if (choice == nullptr || (choice->op() != Op::Phi && choice->op() != Op::Select))
    return false;
  const auto isUnit = [](const Value* each) {
    return each->is<Number>() && abs(each->as<Number>()->signedValue()) == 1;
  };
  return std::ranges::all_of(choice->operands().subspan(choice->op() == Op::Select ? 1 : 0),
                             isUnit);
}

/// `x += direction` becomes `inc` in one copy and `dec` in the other.
Changed unswitchOnDirection(Nest& nest, const Loop& loop) {
  Value* best = nullptr;
  double bestSaving = 0;
  for (const Instruction* step : instructionsOf(loop)) {
    const double saving = (step->type().bits() > 8 ? 12 : 5) * nest.runs(step->block());
    if (step->op() != Op::Add || saving <= bestSaving)
      continue;
    for (Value* operand : step->operands())
      if (loop.isInvariant(operand) && isDirection(operand))
        std::tie(best, bestSaving) = std::pair(operand, saving);
  }
  if (best == nullptr || !loop.children().empty() || !spend(nest.context, sizeOf(loop), bestSaving))
    return Changed::No;
  nest.did(loop, "loops unswitched", "this loop has a copy for each direction of a step");
  closeOverExits(loop, nest.dominators());
  Builder builder(*loop.preheader()->terminator());
  CloneMap rising;
  rising.set(best, builder.context().number(best->type(), 1));
  copyWhen(loop, builder.binaryWith(Op::Eq, best, 1), rising);
  for (const Use use : std::vector(std::from_range, best->uses()))
    if (!loop.isInvariant(use.user))
      use.user->setOperand(use.index, builder.integer(best->type().bits(), -1));
  return Changed::Yes;
}

Changed unswitch(Nest& nest, const Loop& loop) {
  const long size = sizeOf(loop);
  if (size > largestUnswitched || isDelay(loop))
    return Changed::No;
  for (const Block* block : loop.blocks()) {
    Instruction& test = *block->terminator();
    if (test.operandCount() == 0 || !isDecidedBefore(test.operand(0), loop))
      continue;
    long growth = costOf(test).bytes - size;
    for (const Block* target : block->successors())
      growth += sizeWhen(loop, test, target);
    double saved = 0;
    for (const Instruction* each : testsOn(test.operand(0), loop))
      saved +=
          (costOf(*each).cycles + 5) * (nest.runs(each->block()) - nest.runs(loop.preheader()));
    if (saved > 0 && spend(nest.context, growth, saved)) {
      nest.did(
          loop, "loops unswitched",
          "a test that never changes is made before this loop, which has a copy for each outcome");
      unswitchOn(nest, loop, test);
      return Changed::Yes;
    }
  }
  return unswitchOnDirection(nest, loop);
}

} // namespace

Changed unswitchLoops(Function& function, PassContext& context) {
  // The copies may hold further tests, which are judged once the first has been folded.
  auto changed = Changed::No;
  for (unsigned round = 0; round < mostTests; ++round) {
    auto copied = Changed::No;
    changed |= visitLoops(function, context, Order::OuterFirst, [&](Nest& nest, const Loop& loop) {
      const Changed result = unswitch(nest, loop);
      copied |= result;
      return result;
    });
    if (copied == Changed::No)
      break;
    cleanUp(function, context);
  }
  return changed;
}

} // namespace brisk
