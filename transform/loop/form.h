/// The canonical form that every loop pass starts from. A loop has a preheader, which only jumps to
/// its header; one latch, which jumps back or chooses between that and leaving; and a block of its
/// own for each exit.
#pragma once

#include "analysis/loops.h"
#include "transform/pass.h"

namespace brisk::loop {

Changed makeCanonical(Function& function);

/// Routes every use of the loop's values from outside it through a phi in an exit block, so that a
/// pass can see and change what each exit hands on.
void closeOverExits(const Loop& loop, const Dominators& dominators);

/// Whether the latch is also an exit, as in a `do` loop.
bool isRotated(const Loop& loop);
/// Which target of a rotated loop's latch is the header.
unsigned stayingSide(const Loop& loop);
/// Whether the program wants the loop for the time that it takes.
bool isDelay(const Loop& loop);
/// In bytes of code.
long sizeOf(const Loop& loop);

/// Where a variable is stepped: at the end of the latch, but ahead of a comparison that its branch
/// uses, so that the two stay together.
Instruction& endOfBody(const Loop& loop);

/// Replaces the block's terminator. Phis are left to the caller.
void endWithBranch(Block& block, Value* condition, Block* ifTrue, Block* ifFalse);
/// Makes a branch out of the loop stay in it while `condition` holds.
void stayWhile(Instruction& exit, const Loop& loop, Value* condition);

} // namespace brisk::loop
