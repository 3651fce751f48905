/// The passes that work on the values and control flow of one function.
#pragma once

#include "transform/pass.h"

namespace brisk {

/// Erases the blocks that no path from the entry reaches.
Changed removeUnreachableCode(Function& function, PassContext& context);

/// Turns each local that is only accessed at constant offsets into SSA values, one for each run
/// of bytes that its accesses treat alike. That covers scalars, small structs, arrays and unions.
Changed promoteLocals(Function& function, PassContext& context);

} // namespace brisk
