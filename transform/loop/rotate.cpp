/// Moves a loop's test to its end, where one branch both decides and goes round.
#include "transform/loop/nest.h"
#include "transform/loop/passes.h"
#include "transform/utils/clone.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;

constexpr long largestCopiedTest = 40;
constexpr Cost jumpBack{3, 3};

bool startsWithTest(const Loop& loop) {
  const Instruction& test = *loop.header()->terminator();
  return !isRotated(loop) && test.op() == Op::Branch &&
         loop.contains(test.blocks()[0]) != loop.contains(test.blocks()[1]);
}

/// A scan such as `while (*s)` is best left as it is until it has an index: the test that the
/// index has not wrapped can then close the loop.
bool isScan(Nest& nest, const Loop& loop) {
  if (!loop.children().empty() || nest.evolution().tripCount(loop).through(loop.header()))
    return false;
  return std::ranges::any_of(instructionsOf(loop), [&](const Instruction* load) {
    return load->op() == Op::Load && load->block() == loop.header() &&
           nest.evolution().addressOf(*load)->isAffineIn(loop);
  });
}

/// The copy of the test disappears when the loop is sure to be entered.
long growthOf(Nest& nest, const Loop& loop) {
  const scev::Expr count = nest.evolution().tripCount(loop).through(loop.header());
  const bool isEntered =
      count && nest.evolution().bounds(count, loop.header()).read(count->bits).low > 0;
  long bytes = -jumpBack.bytes;
  for (const Instruction& instruction : *loop.header()) {
    const bool isTest = instruction.isTerminator() || isComparison(instruction.op());
    if (instruction.op() != Op::Phi && !(isTest && isEntered))
      bytes += costOf(instruction).bytes;
  }
  return bytes;
}

/// Counts and guards are easier to prove of a rotated loop, so a test this short is always copied.
long freeGrowthOf(const Loop& loop, Level level) {
  if (level == Level::Oz)
    return 0;
  return level == Level::O3 && loop.children().empty() ? 24 : 8;
}

void copyTestToEntry(const Loop& loop) {
  Block* header = loop.header();
  Block* preheader = loop.preheader();
  CloneMap map;
  for (const Instruction* phi : header->phis())
    map.set(phi, phi->incoming(preheader));
  const std::span originals(&header, 1);
  Block* guard = cloneBlocks(originals, header->function(), map).front();
  guard->terminator()->set(Flag::Delay, false);
  addExitPhiInputs(originals, map);
  header->removePhiInputs(preheader);
  preheader->terminator()->replaceBlock(header, guard);
  mergeCopies(originals, std::span(&map, 1));
  mergeIntoPredecessor(*header);
}

Changed rotate(Nest& nest, const Loop& loop) {
  if (!startsWithTest(loop))
    return Changed::No;

  const long growth = growthOf(nest, loop);
  if (growth > freeGrowthOf(loop, nest.context.level) &&
      (growth > largestCopiedTest || nest.weigh({growth, -jumpBack.cycles}, loop.latch()) > 0))
    return Changed::No;
  nest.context.count("loops rotated");
  copyTestToEntry(loop);
  return Changed::Yes;
}

} // namespace

Changed rotateCountingLoops(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, [](Nest& nest, const Loop& loop) {
    return startsWithTest(loop) && !isScan(nest, loop) ? rotate(nest, loop) : Changed::No;
  });
}

Changed rotateLoops(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, rotate);
}

} // namespace brisk
