/// The back end's stages for one function, whose callees have been compiled already.
#pragma once

#include "backend/thrift.h"

namespace brisk::codegen {

class Selections;

/// Fills in the function's code, interface and frame. If its layout on the C stack is too small, it
/// only notes what that needs, and returns false before the costly stages.
bool compileFunction(Program& program, const Function& function, const Thrift& thrift,
                     Selections& selections);

} // namespace brisk::codegen
