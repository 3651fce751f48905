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
inline bool isAccess(const Instruction& instruction) {
  return instruction.op() == Op::Load || instruction.op() == Op::Store;
}
bool containsCall(const Loop& loop);
bool isUsedOutside(const Instruction& value, const Loop& loop);
/// Those of inner loops included, in reverse postorder.
std::vector<Instruction*> instructionsOf(const Loop& loop);
/// In bytes of code.
long sizeOf(const Loop& loop);

/// Makes a branch out of the loop stay in it while `condition` holds.
void stayWhile(Instruction& exit, const Loop& loop, Value* condition);

} // namespace brisk::loop
