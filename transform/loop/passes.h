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

/// Replaces the divisions of a counter by a counter that starts again at the divisor.
Changed countRemainders(Function& function, PassContext& context);
/// Tries a subtraction before a remainder that seems to wrap a position round.
Changed guardRemainders(Function& function, PassContext& context);

/// Gives each outcome of an invariant test a loop of its own.
Changed unswitchLoops(Function& function, PassContext& context);

/// Writes out every iteration of a short loop.
Changed unrollLoopsFully(Function& function, PassContext& context);
/// These do several iterations at a time: to fold `n & 7` and `n >> 3`; to fold steps into the
/// addresses of static arrays; and, once indices are chosen, to test less often.
Changed unrollLoopsForBits(Function& function, PassContext& context);
Changed unrollLoopsForOffsets(Function& function, PassContext& context);
Changed unrollLoopsForTests(Function& function, PassContext& context);

/// Makes one loop of a nest whose rows lie end to end.
Changed collapseNests(Function& function, PassContext& context);

/// Copies a small loop for whole pages, for strides that fit a byte, or for a first try that fails.
Changed copyForCommonCases(Function& function, PassContext& context);

/// Makes a pointer of a 16-bit subscript that a loop moves by irregular amounts.
Changed makeSubscriptsCursors(Function& function, PassContext& context);
/// Keeps one of two variables that go round a loop a fixed distance apart, or in two widths.
Changed mergeCursors(Function& function, PassContext& context);
/// Moves `p += 2` past the accesses that can still use the old `p`, so that it works in place.
Changed delayBumps(Function& function, PassContext& context);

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
