/// Copies of a loop's body, end to end. The loop must be closed over its exits.
#pragma once

#include "transform/loop/nest.h"
#include "transform/utils/clone.h"

namespace brisk::loop {

/// The branch that ends the loop after a known number of trips.
struct ConstantExit {
  Block* block;
  unsigned count;
};

std::optional<ConstantExit> constantExit(Nest& nest, const Loop& loop);

/// The distinct places that an iteration reaches through pointers, each of which takes its own
/// value of Y once the loop is written out.
std::size_t pointerOffsetsIn(Nest& nest, const Loop& loop);

/// Puts `times` iterations in front of the loop. The copies drop the exit from `skipped`, which
/// the caller knows that they never take.
void peel(const Loop& loop, unsigned times, Block* skipped);

/// Makes each trip round the loop do `factor` iterations, of which only the last keeps the exit
/// from `skipped`.
void widen(const Loop& loop, unsigned factor, Block* skipped);

/// Replaces the loop by its iterations, given that it leaves from `exiting` after `count` trips
/// round unless it has left before.
void flatten(const Loop& loop, unsigned count, Block* exiting);

/// Sends the runs in which `condition` holds to a copy of the loop, made with `map`.
void copyWhen(const Loop& loop, Value* condition, CloneMap map);

/// Runs a rotated loop as two: a copy for `first` iterations, which may be none, and then the loop
/// itself for `second`. These replace the latch's test, and 0 as the second means the type's span.
void splitAfter(const Loop& loop, Value* first, Value* second);

} // namespace brisk::loop
