/// Copies of a loop's body, end to end. The loop must be closed over its exits.
#pragma once

#include "transform/loop/nest.h"

namespace brisk::loop {

/// Puts `times` iterations in front of the loop. The copies drop the exit from `skipped`, which
/// the caller knows that they never take.
void peel(const Loop& loop, unsigned times, Block* skipped);

/// Makes each trip round the loop do `factor` iterations, of which only the last keeps the exit
/// from `skipped`.
void widen(const Loop& loop, unsigned factor, Block* skipped);

/// Replaces the loop by its iterations, given that it leaves from `exiting` after `count` trips
/// round unless it has left before.
void flatten(const Loop& loop, unsigned count, Block* exiting);

} // namespace brisk::loop
