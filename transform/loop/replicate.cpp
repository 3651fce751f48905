#include "transform/loop/replicate.h"

#include "ir/builder.h"
#include "transform/utils/clone.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk::loop {

namespace {

void takeOnly(Block& block, const Loop& loop, bool inside, const CloneMap& map = {}) {
  const std::span<Block* const> targets = block.terminator()->blocks();
  jumpStraightTo(*map[&block], map[*std::ranges::find_if(targets, [&](const Block* target) {
    return loop.contains(target) == inside;
  })]);
}

/// Chains copies of the body in front of the loop's header. The first copy's phis take the values
/// that `first` gives them. The last copy's latch is left leading to that copy's own header.
std::vector<CloneMap> chainCopies(const Loop& loop, unsigned times, Block* skipped,
                                  CloneMap first) {
  Block* header = loop.header();
  Block* latch = loop.latch();
  std::vector<CloneMap> copies(times);
  copies[0] = std::move(first);
  for (unsigned index = 0; index < times; ++index) {
    CloneMap& map = copies[index];
    if (index != 0)
      for (const Instruction* phi : header->phis())
        map.set(phi, copies[index - 1][phi->incoming(latch)]);
    cloneBlocks(loop.blocks(), header->function(), map);
    addExitPhiInputs(loop.blocks(), map);
    if (skipped != nullptr)
      takeOnly(*skipped, loop, true, map);
    if (index != 0)
      copies[index - 1][latch]->terminator()->replaceBlock(copies[index - 1][header], map[header]);
  }
  return copies;
}

/// Sends the last copy on to the original header, in place of the edge from `replaced`.
void leadInto(const Loop& loop, Block* latch, const CloneMap& last, const Block* replaced) {
  Block* header = loop.header();
  for (Instruction* phi : header->phis())
    phi->setIncoming(last[latch], last[phi->incoming(latch)]);
  header->removePhiInputs(replaced);
  last[latch]->terminator()->replaceBlock(last[header], header);
}

} // namespace

void peel(const Loop& loop, unsigned times, Block* skipped) {
  Block* header = loop.header();
  Block* preheader = loop.preheader();
  Block* latch = loop.latch();
  CloneMap first;
  for (const Instruction* phi : header->phis())
    first.set(phi, phi->incoming(preheader));
  const std::vector<CloneMap> copies = chainCopies(loop, times, skipped, first);
  leadInto(loop, latch, copies.back(), preheader);
  preheader->terminator()->replaceBlock(header, copies.front()[header]);
}

void widen(const Loop& loop, unsigned factor, Block* skipped) {
  // The copies come first, so the phis move to a header of their own in front of them.
  Block* header = loop.header();
  Block* preheader = loop.preheader();
  Block* latch = loop.latch();
  Block* front = header->function().addBlock(header->name);
  Builder builder(*front, header->terminator()->location);
  CloneMap first;
  for (const Instruction* phi : header->phis()) {
    Instruction* carried = builder.phi(phi->type());
    carried->setName(phi->name());
    carried->addPair(phi->incoming(preheader), preheader);
    carried->addPair(phi->incoming(latch), latch);
    first.set(phi, carried);
  }
  const std::vector<CloneMap> copies = chainCopies(loop, factor - 1, skipped, first);
  builder.jump(copies.front()[header]);
  leadInto(loop, latch, copies.back(), preheader);
  header->removePhiInputs(latch);
  preheader->terminator()->replaceBlock(header, front);
  latch->terminator()->replaceBlock(header, front);
}

void flatten(const Loop& loop, unsigned count, Block* exiting) {
  if (count != 0)
    peel(loop, count, exiting);
  takeOnly(*exiting, loop, false);
}

} // namespace brisk::loop
