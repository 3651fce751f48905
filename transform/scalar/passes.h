/// The passes that work on the values and control flow of one function.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Erases the blocks that no path from the entry reaches.
Changed removeUnreachableCode(Function& function, PassContext& context);

/// Turns each local that is only accessed at constant offsets into SSA values, one for each run
/// of bytes that its accesses treat alike. That covers scalars, small structs, arrays and unions.
Changed promoteLocals(Function& function, PassContext& context);

/// Applies algebraic identities, and folds constants and loads of read-only data.
Changed simplifyInstructions(Function& function, PassContext& context);

/// Folds decided branches, and removes blocks that only lead on.
Changed simplifyControlFlow(Function& function, PassContext& context);

/// Sends each path on which a branch is already decided straight to its target.
Changed threadJumps(Function& function, PassContext& context);

/// Makes `x >= 0 && x < n` one unsigned comparison.
Changed mergeRangeTests(Function& function, PassContext& context);

/// Makes a switch of a long chain of tests of one value, which a table can then dispatch.
Changed formSwitches(Function& function, PassContext& context);

/// Lets the cases of a switch that differ only in constants share their code, which looks those up.
Changed tabulateSwitches(Module& module, PassContext& context);

/// Replaces a computation by an equal one that dominates it.
Changed numberValues(Function& function, PassContext& context);

/// Erases what no side effect depends on, cycles of phis included.
Changed removeDeadCode(Function& function, PassContext& context);

/// Sparse conditional constant propagation, by way of ranges. It also drops the masks and cases
/// that they rule out, and makes signed operations unsigned, which the 6502 does faster.
Changed propagateRanges(Function& function, PassContext& context);

/// Does each operation in the fewest bytes that hold its values or the bits that are used of
/// them. This undoes C's promotion to `int`.
Changed narrowIntegers(Function& function, PassContext& context);

/// Cuts a subscript to one byte where its array has no more elements than that can count.
Changed boundSubscripts(Function& function, PassContext& context);
/// Makes `a[i - 1]` share its index with `a[i]`.
Changed liftSubscripts(Function& function, PassContext& context);

/// Moves computations to the paths that need them, and comparisons to their branches.
Changed sinkComputations(Function& function, PassContext& context);

/// Keeps one copy of what blocks that meet end with, at the price of a jump.
Changed mergeTails(Function& function, PassContext& context);

/// Moves what both arms of a branch start with above it.
Changed mergeHeads(Function& function, PassContext& context);

/// Keeps one of each set of functions that do the same, where no pointer can tell them apart.
Changed mergeEqualFunctions(Module& module, PassContext& context);

/// The same for constants, of which one may also be the end of another.
Changed mergeEqualConstants(Module& module, PassContext& context);

} // namespace brisk
