/// In the stacked region, a value that outlives a call of foreign code, or a recursive one, is
/// stored on the C stack once and loaded again where it is wanted. Arguments stay where the caller
/// pushed them. A loop without such calls loads what it needs before it starts.
///
/// The values that the scratch bytes have no room for are loaded afresh for each use.
#pragma once

#include "backend/bytes/stack_frame.h"
#include "backend/thrift.h"

namespace brisk::codegen {

/// Returns what the frame must hold. The code is right only if its layout had room for that.
StackLayout spillToStack(ByteFunction& function, Program& program, const Frame& frame,
                         const FrameContents& contents, const Thrift& thrift);

} // namespace brisk::codegen
