/// The second optimisation, which sees what only shows once values are bytes.
#pragma once

#include "backend/bytes/byte_ir.h"

namespace brisk::codegen {

/// Folds, numbers values, and drops dead bytes and needless phis.
void simplify(ByteFunction& function);

void removeDeadNodes(ByteFunction& function);

} // namespace brisk::codegen
