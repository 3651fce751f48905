/// Merges the variables that rotation leaves going round a loop side by side.
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"

#include "transform/utils/patterns.h"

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

} // namespace

Changed mergeCursors(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, [](Nest& nest, const Loop& loop) {
    Changed changed = mergeExtensions(nest, loop);
    return changed |= mergeTwins(nest, loop);
  });
}

} // namespace brisk
