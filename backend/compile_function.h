/// The back end's stages for one function, whose callees have been compiled already.
#pragma once

#include "backend/program.h"

namespace brisk::codegen {

/// Fills in the function's code, interface and frame.
void compileFunction(Program& program, const Function& function, PointerThrift thrift);

} // namespace brisk::codegen
