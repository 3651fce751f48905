/// Copies of small loops for their common cases, which need less than the general one.
#include "transform/loop/pages/pages.h"
#include "transform/loop/passes.h"
#include "transform/loop/replicate.h"

namespace brisk {

namespace {

using namespace loop;

constexpr long largestCopied = 100;

/// The inner loop of a search mostly fails at its first element, which needs no index.
Changed peelFirstTry(Nest& nest, const Loop& loop) {
  constexpr long cyclesToStartIndex = 12;
  constexpr double mostIterations = 3.5;
  if (loop.parent() == nullptr || nest.iterations(loop) > mostIterations ||
      nest.evolution().tripCount(loop).constant() ||
      !spend(nest.context, sizeOf(loop), cyclesToStartIndex * nest.runs(loop.preheader())))
    return Changed::No;
  nest.did(loop, "loops peeled", "this loop's first iteration is written out");
  closeOverExits(loop, nest.dominators());
  peel(loop, 1, nullptr);
  return Changed::Yes;
}

} // namespace

Changed copyForCommonCases(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, [](Nest& nest, const Loop& loop) {
    if (!loop.children().empty() || isDelay(loop) || containsCall(loop) ||
        sizeOf(loop) > largestCopied)
      return Changed::No;
    return splitOffWholePages(nest, loop) == Changed::Yes ? Changed::Yes : peelFirstTry(nest, loop);
  });
}

} // namespace brisk
