#include "transform/loop/replicate.h"

#include "transform/loop/expander.h"
#include "transform/utils/edit.h"

#include <algorithm>
#include <set>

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

/// Makes the latch go back to the header until it has run `iterations` times.
void countIterations(Block& preheader, Block& header, Block& latch, Value* iterations) {
  Instruction& exit = *latch.terminator();
  Builder builder(exit);
  Instruction* left = Builder(*header.first()).phi(iterations->type());
  Value* fewer = advance(builder, left, -1);
  left->addPair(iterations, &preheader);
  left->addPair(fewer, &latch);
  exit.setOperand(0, builder.binaryWith(exit.blocks()[0] == &header ? Op::Ne : Op::Eq, fewer, 0));
}

} // namespace

std::optional<ConstantExit> constantExit(Nest& nest, const Loop& loop) {
  std::optional<ConstantExit> first;
  for (const scev::ExitCount& exit : nest.evolution().tripCount(loop).exits) {
    const auto count = exit.constant();
    if (count && count->fits_uint_p() && exit.block->terminator()->op() == Op::Branch &&
        (!first || *count < first->count))
      first = {exit.block, static_cast<unsigned>(count->get_ui())};
  }
  return isDelay(loop) ? std::nullopt : first;
}

std::size_t pointerOffsetsIn(Nest& nest, const Loop& loop) {
  std::set<mpz_class> offsets;
  for (const Instruction* access : instructionsOf(loop)) {
    const scev::Expr address = nest.evolution().addressOf(*access);
    if (address && address->recursIn(loop) && !isStaticAddress(address->start()))
      offsets.insert(address->offset);
  }
  return offsets.size();
}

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

void copyWhen(const Loop& loop, Value* condition, CloneMap map) {
  Block* preheader = loop.preheader();
  cloneBlocks(loop.blocks(), preheader->function(), map);
  addExitPhiInputs(loop.blocks(), map);
  endWithBranch(*preheader, condition, map[loop.header()], loop.header());
}

void splitAfter(const Loop& loop, Value* first, Value* second) {
  Block* preheader = loop.preheader();
  Block* header = loop.header();
  Block* latch = loop.latch();
  Block* exit = latch->terminator()->blocks()[stayingSide(loop) ^ 1];
  CloneMap map;
  cloneBlocks(loop.blocks(), preheader->function(), map);
  addExitPhiInputs(loop.blocks(), map);

  Block* between = preheader->splitEdgeTo(*header);
  exit->removePhiInputs(map[latch]);
  map[latch]->terminator()->replaceBlock(exit, between);
  for (Instruction* phi : header->phis()) {
    Instruction* start = Builder(*between->first()).phi(phi->type());
    start->addPair(phi->incoming(between), preheader);
    start->addPair(map[phi->incoming(latch)], map[latch]);
    phi->setIncoming(between, start);
  }
  endWithBranch(*preheader, Builder(*preheader->terminator()).binaryWith(Op::Ne, first, 0),
                map[header], between);
  countIterations(*preheader, *map[header], *map[latch], first);
  countIterations(*between, *header, *latch, second);
}

} // namespace brisk::loop
