/// Gathers the invariant terms of a loop's sums, so that they can be added up before it.
#pragma once

#include "transform/loop/nest.h"

namespace brisk::loop {

/// Makes `hero - enemy[i] + 12` into `(hero + 12) - enemy[i]`, with the bracket outside the loop.
Changed regroupSums(Nest& nest, const Loop& loop);

} // namespace brisk::loop
