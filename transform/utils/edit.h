/// Small edits that many passes make. Each leaves the phis in step with the edges.
#pragma once

#include "transform/pass.h"

#include <functional>

namespace brisk {

/// Counts a pass's edits for `--stats`, and says whether there were any.
Changed counted(PassContext& context, const std::string& event, long times);

/// Erases an unused instruction without side effects, and then whatever only it used.
/// Anything else is left alone.
Changed eraseIfDead(Value* value);

/// `kept` is to do the work of `dropped` too, so it may claim only what is true of both.
void keepCommonFacts(Instruction& kept, const Instruction& dropped);

/// Replaces the block's terminator with a jump to one of its targets.
void jumpStraightTo(Block& block, Block* target);

/// Removes the cases of a switch for which `isDropped` holds, given each one's value and target.
Changed dropCases(Instruction& choice,
                  const std::function<bool(const Number&, const Block*)>& isDropped);

/// Puts a new block between `block` and the given predecessors, with phis where they differ.
Block* splitPredecessors(Block& block, std::span<Block* const> predecessors);

/// Moves the block's instructions to the end of its only predecessor, which leads nowhere else.
void mergeIntoPredecessor(Block& block);

/// Marks the blocks that an edge leads back to: the headers of loops and entries of other cycles.
SideTable<Block, char> findCycleEntries(const Function& function);

Changed eraseUnreachableBlocks(Function& function);

} // namespace brisk
