/// Passes that remove and simplify accesses. They touch only those that carry `Flag::Private`.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Sets `Flag::Private` on each access that is proved to touch only private memory.
Changed markPrivateAccesses(Module& module, PassContext& context);
/// Sets `Flag::Inside` on subscripts of a struct's last member, where nothing can lie beyond it.
Changed confineTrailingArrays(Module& module, PassContext& context);
/// Turns calls of memcpy, memmove and memset into the IR's block operations, and the smallest of
/// those into loads and stores, which the other passes see through.
Changed simplifyBlockOperations(Module& module, PassContext& context);

/// Replaces a load with the value last stored or loaded there, and drops a store of the value
/// that is there already.
Changed forwardLoads(Module& module, PassContext& context);

/// Drops a write that is overwritten, or whose local object dies, before anything can read it.
Changed removeOverwrittenStores(Module& module, PassContext& context);

/// Makes a call that only reads private memory once, where it is repeated or steers a loop.
Changed reuseCalls(Module& module, PassContext& context);

/// Replaces phis that hand one value round among themselves, as forwarding in a loop leaves them.
Changed removePhiCycles(Function& function, PassContext& context);

/// Lets a loop work on a copy, at a fixed address, of a few bytes that it reaches by a pointer.
Changed stageBlocks(Module& module, PassContext& context);

} // namespace brisk
