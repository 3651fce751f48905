/// The loop passes. docs/loops.md shows what each does to a program.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Records in the context how often each function is called, which the passes below weigh.
Changed countCalls(Module& module, PassContext& context);

/// Moves the test of a `for` or `while` loop to its end. The first leaves scans for the second.
Changed rotateCountingLoops(Function& function, PassContext& context);
Changed rotateLoops(Function& function, PassContext& context);

/// Does invariant work before the loop, and keeps private variables out of memory during it.
Changed hoistInvariants(Module& module, PassContext& context);

/// Replaces a loop's results by formulas, and deletes a loop that then does nothing.
Changed useClosedForms(Function& function, PassContext& context);

/// Gives each outcome of an invariant test a loop of its own.
Changed unswitchLoops(Function& function, PassContext& context);

/// Writes out every iteration of a short loop, or several at a time of a long one.
Changed unrollLoopsFully(Function& function, PassContext& context);
Changed unrollLoopsPartly(Function& function, PassContext& context);

/// Turns a loop that fills or copies private memory into a block operation.
Changed recogniseFills(Module& module, PassContext& context);

/// Runs independent iterations backwards, so that the index ends at zero.
Changed reverseLoops(Module& module, PassContext& context);

/// Works out `strlen` and `strcpy` of constant strings.
Changed foldStringCalls(Function& function, PassContext& context);
/// Writes the commonest routines of <string.h> in line, where they are called often.
Changed inlineStringCalls(Function& function, PassContext& context);

/// Leaves no MemCopy or MemSet, which the back end does not handle.
Changed lowerBlockOperations(Module& module, PassContext& context);

/// Makes a walk of more than 256 bytes a loop over pages around a loop over bytes.
Changed splitLoopsIntoPages(Function& function, PassContext& context);

/// Rebuilds each loop's counters, indices and pointers in the form that the 6502 runs fastest.
/// Reassociating sums or merging getelementptrs afterwards would undo its work.
Changed selectInductionVariables(Function& function, PassContext& context);

} // namespace brisk
