/// Chooses the values that live in a function's frame on the C stack, and gives each its byte.
#pragma once

#include "backend/bytes/stack_frame.h"
#include "backend/homes/liveness.h"

namespace brisk::codegen {

struct StackSlots {
  std::map<NodeId, unsigned> offsets;
  /// They exist only in the frame. An input with the same offset is there already.
  std::set<NodeId> phis;
  std::set<NodeId> present; ///< What the prologue or the caller has put there.
  StackLayout needs;
};

/// `outlasting` must be in the frame. The `held` phis are made outside it.
StackSlots assignStackSlots(const ByteFunction& function, const Liveness& liveness,
                            const FrameContents& contents, const std::set<NodeId>& outlasting,
                            const std::set<NodeId>& held);

} // namespace brisk::codegen
