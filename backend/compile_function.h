/// The back end's stages for one function, whose callees have been compiled already.
#pragma once

#include "backend/thrift.h"

namespace brisk::codegen {

/// Fills in the function's code, interface and frame.
void compileFunction(Program& program, const Function& function, const Thrift& thrift);

} // namespace brisk::codegen
