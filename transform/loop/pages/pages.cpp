#include "transform/loop/pages/pages.h"

#include "transform/loop/passes.h"

#include <algorithm>

namespace brisk {

namespace loop {

bool mayIndexFromBelow(Nest& nest, const Instruction& access) {
  if (!access.has(Flag::Private))
    return false;
  const Value* base = nest.evolution().baseOf(access.pointer());
  return sizeOfObject(base) >= 256 || !nest.hasZeroPageData();
}

PageLoop::PageLoop(const Loop& loop)
    : header(loop.header()), preheader(loop.preheader()), latch(loop.latch()),
      exit(isRotated(loop) ? latch->terminator()->blocks()[stayingSide(loop) ^ 1] : nullptr),
      start(preheader->splitEdgeTo(*header)), end(header->function().addBlock()) {
  start->name = "page";
  Builder(*end, latch->terminator()->location).jump(start);
}

Instruction* PageLoop::carry(Value* first, Value* later) const {
  Instruction* phi = Builder(*start->first()).phi(first->type());
  phi->addPair(first, preheader);
  phi->addPair(later, end);
  return phi;
}

Instruction* PageLoop::carryStepping(Value* first, const mpz_class& step) const {
  Instruction* phi = carry(first, first);
  Builder ending(*end->terminator());
  phi->setIncoming(end, advance(ending, phi, step));
  return phi;
}

void PageLoop::carryOver(Instruction& phi) const {
  phi.setIncoming(start, carry(phi.incoming(start), phi.incoming(latch)));
}

void PageLoop::takeExit() const { exit->renamePhiInputs(latch, end); }

void PageLoop::closePage(Block& from, Value* goesOn) const {
  endWithBranch(from, goesOn, header, end);
}

void PageLoop::closeWalk(Value* goesOn) const { endWithBranch(*end, goesOn, start, exit); }

} // namespace loop

namespace {

/// The estimate of a loop's cycles leaves out what a recursive or foreign callee does.
bool oftenCallsUnknownCode(loop::Nest& nest, const Loop& loop) {
  return std::ranges::any_of(instructionsOf(loop), [&](const Instruction* call) {
    const Function* callee = call->directCallee();
    return callee != nullptr && !nest.isSeldom(call->block(), loop) &&
           (callee == &nest.function || (!callee->isDefined() && !callee->has(Trait::Runtime)));
  });
}

} // namespace

Changed splitLoopsIntoPages(Function& function, PassContext& context) {
  using namespace loop;
  constexpr double slowestBody = 400; // In cycles. Beyond it the index hardly matters.
  return visitLoops(function, context, Order::InnerFirst, [](Nest& nest, const Loop& loop) {
    if (isDelay(loop) || oftenCallsUnknownCode(nest, loop) ||
        nest.cyclesPerIteration(loop) > slowestBody)
      return Changed::No;
    return paginateByCarry(nest, loop) == Changed::Yes ? Changed::Yes : paginateByCount(nest, loop);
  });
}

} // namespace brisk
