/// Finds the loops that are written only to take time, so that the optimiser keeps them.
#pragma once

#include "frontend/syntax/unit.h"
#include "ir/instruction.h"

namespace brisk::c {

/// The counter of a loop with an empty body that does nothing but count. Null for any other loop.
const Symbol* delayCounter(const Loop& loop);

/// Such a loop once it is lowered.
struct CountingLoop {
  Instruction* test;
  Block* exit;
  const Value* counter;
};

/// Flags the loop's test, and warns, unless the function goes on to read the counter.
void markIfDelay(const CountingLoop& loop, Diagnostics& diagnostics);

} // namespace brisk::c
