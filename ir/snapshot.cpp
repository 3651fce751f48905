#include "ir/snapshot.h"

#include "ir/block.h"

namespace brisk {

void prefetchAhead(Block* const* position) {
  prefetch(position[prefetchDistance]);
  // Most walks over blocks read only their ends, and this block has arrived by now.
  const Block* nearer = position[prefetchDistance / 2];
  prefetch(nearer->first());
  prefetch(nearer->last());
}

void prefetchAhead(Instruction* const* position) { prefetch(position[prefetchDistance]); }

} // namespace brisk
