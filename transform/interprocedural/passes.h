/// Passes that act on what is known about the whole program.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Erases the functions and variables that nothing reachable refers to.
Changed removeDeadGlobals(Module& module, PassContext& context);

/// Erases what cannot affect the program's behaviour: stores that nothing reads, calls without
/// effects, and the arguments and results that only such code uses.
Changed removeUnneededCode(Module& module, PassContext& context);

/// Writes into the IR what arguments, results and private memory can hold, as constants or as
/// bounds. Variables that nothing writes become read-only, and calls that never return end their
/// blocks.
Changed propagateValues(Module& module, PassContext& context);

/// Gives a function a local in place of a variable that carries no value into or out of it.
Changed localiseScratchVariables(Module& module, PassContext& context);

/// Clears the high bytes of what is stored, passed or returned where nothing depends on them.
Changed clearUnwantedBytes(Module& module, PassContext& context);

/// Passes, returns and stores fewer bytes where the others are known or unwanted.
Changed narrowInterfaces(Module& module, PassContext& context);

/// Replaces a call through a pointer with a choice among direct calls, which can be inlined.
Changed makeCallsDirect(Module& module, PassContext& context);

/// Turns a function's last call of itself into a loop, with an accumulator if its result is
/// added to or multiplied on the way out.
Changed loopTailRecursion(Function& function, PassContext& context);

/// Moves an argument that a recursive function only hands on to itself into a variable, so that
/// no call need pass or save it.
Changed hoistFixedArguments(Module& module, PassContext& context);

/// Passes the few bytes that a function reads through a pointer in place of the pointer.
Changed passByValue(Module& module, PassContext& context);

/// Gives a fixed address to a local that is all that some callee's parameter can point to.
Changed makeLocalsStatic(Module& module, PassContext& context);

/// Copies functions for the constants and addresses that hot calls pass, so that `(ptr),Y` becomes
/// `array,X` and tests fold away.
Changed specialiseFunctions(Module& module, PassContext& context);

/// Looks up in a table what is costly to compute from one byte, or byte by byte from a few.
Changed tabulateComputations(Module& module, PassContext& context);

} // namespace brisk
