/// Passes that remove and simplify accesses. They touch only those that carry `Flag::Private`.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Sets `Flag::Private` on each access that is proved to touch only private memory.
Changed markPrivateAccesses(Module& module, PassContext& context);

} // namespace brisk
