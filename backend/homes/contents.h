/// Follows which values some bytes of private memory are known to hold.
#pragma once

#include "backend/homes/memory_order.h"

#include <functional>

namespace brisk::codegen {

/// The byte that `access` addresses holds `value`.
struct Content {
  NodeId value, access;
};
using Contents = std::vector<Content>;

/// The latest access whose byte holds the value, or `noNode`.
NodeId sourceOf(const Contents& contents, NodeId value);

/// Calls `visit` with each node and what is known just before it, of the bytes that the accesses
/// which are `followed` address. Returns what is known at the end of each block.
std::vector<Contents> followContents(const ByteFunction& function, const MemoryOrder& memory,
                                     const std::function<bool(const Node&)>& isFollowed,
                                     const std::function<void(NodeId, const Contents&)>& visit);

} // namespace brisk::codegen
