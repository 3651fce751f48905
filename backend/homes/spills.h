/// In the stacked region, a value that outlives a call of foreign code, or a recursive one, is
/// stored on the C stack once and loaded again where it is wanted. Arguments stay where the caller
/// pushed them. A loop without such calls loads what it needs before it starts.
#pragma once

#include "backend/bytes/stack_frame.h"

namespace brisk::codegen {

/// Returns what the frame must hold. The code is right only if its layout had room for that.
StackLayout spillToStack(ByteFunction& function, Program& program, const Frame& frame,
                         const FrameContents& contents);

} // namespace brisk::codegen
