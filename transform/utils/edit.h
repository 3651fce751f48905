/// Small edits that many passes make. Each leaves the phis in step with the edges.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Erases an unused instruction without side effects, and then whatever only it used.
/// Anything else is left alone.
Changed eraseIfDead(Value* value);

/// Replaces the block's terminator with a jump to one of its targets.
void jumpStraightTo(Block& block, Block* target);

/// Where a branch or switch goes when its operand is `value`.
Block* targetFor(const Instruction& terminator, const Number& value);

/// Gives the phis of `block` an input from `added` that equals their input from `existing`.
void copyPhiInputs(const Block& block, const Block* existing, Block* added);

/// Puts a new block between `block` and the given predecessors, with phis where they differ.
Block* splitPredecessors(Block& block, std::span<Block* const> predecessors);

/// Moves the block's instructions to the end of its only predecessor, which leads nowhere else.
void mergeIntoPredecessor(Block& block);

Changed eraseUnreachableBlocks(Function& function);

} // namespace brisk
