/// Passes that change how data lies in memory. docs/layout.md tells what each can prove.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Records in each variable the type tree that is inferred for it.
Changed stateTypes(Module& module, PassContext& context);

/// Makes a variable of each member of a struct that holds arrays or structs, so that each has facts
/// and a layout of its own.
Changed splitMembers(Module& module, PassContext& context);

/// Writes short memcopies out as loads and stores of the kinds that their type trees give, so
/// that each pointer field is seen to go to its own place, and the other bytes to hold none.
Changed splitCopies(Module& module, PassContext& context);

/// Turns a memmove of whole elements within one small array into a loop that copies them.
Changed loopElementMoves(Module& module, PassContext& context);
/// Turns pointers to a small set of functions into bytes, and calls through them into switches.
Changed numberFunctions(Module& module, PassContext& context);

/// Splits arrays of structs and of words into one array for each byte, so that no index is scaled,
/// and turns their pointers into indices.
Changed splitPlanes(Module& module, PassContext& context);

/// The same for arrays of pointers that are still pointers. It runs last, because an address that
/// is taken apart becomes an integer, and what it addresses is shared from then on.
Changed splitAddressTables(Module& module, PassContext& context);

/// Where copying blocks has made a phi of addresses within one small array, makes it a byte index.
Changed indexPointerPhis(Function& function, PassContext& context);

/// Keeps a stack pointer or a cursor with its array's starting index already added, where it is
/// used as `start + cursor` more often than by itself.
Changed rebaseSubscripts(Function& function, PassContext& context);

/// Computes the bytes of a constant table that are all equal, or that count up, as those of a
/// table of function numbers or of linked indices often do.
Changed dropCountingPlanes(Module& module, PassContext& context);

/// Gives a small constant table of signed bytes that are added to words a table of their signs.
Changed addSignPlanes(Module& module, PassContext& context);

/// Looks up the address of a row of a large array or a screen, where multiplying would cost more.
Changed addRowTables(Module& module, PassContext& context);

} // namespace brisk
