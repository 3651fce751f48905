/// Chooses what a function of the stacked region keeps in its frame for want of scratch bytes.
#pragma once

#include "backend/bytes/stack_frame.h"
#include "backend/homes/liveness.h"

namespace brisk::codegen {

/// Leaves about `mostHeld` values live at any point: those that are used most for the time that
/// they take up.
std::set<NodeId> chooseEvicted(const ByteFunction& function, const Liveness& liveness,
                               unsigned mostHeld, const FrameContents& contents);

} // namespace brisk::codegen
