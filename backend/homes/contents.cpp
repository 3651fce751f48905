#include "backend/homes/contents.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

constexpr std::size_t mostContents = 48;

/// A block that is yet to be visited knows nothing, so nothing is followed round a loop, and
/// every value keeps its meaning.
Contents contentsOnEntry(const ByteFunction& function, const ByteBlock& block,
                         const std::vector<Contents>& atEnd) {
  const std::vector<BlockId>& from = block.predecessors;
  Contents common;
  for (const Content& first : from.empty() ? common : atEnd[from[0]]) {
    std::vector<NodeId> values;
    for (const BlockId predecessor : from) {
      const Contents& known = atEnd[predecessor];
      const auto found =
          std::ranges::find_if(std::views::reverse(known), [&](const Content& other) {
            const Node& a = function[first.access];
            const Node& b = function[other.access];
            return MemoryOrder::haveSameAddress(a, b) && a.origin->pointer() == b.origin->pointer();
          });
      if (found != known.rend())
        values.push_back(found->value);
    }
    if (std::ranges::count(values, first.value) == std::ssize(from))
      common.push_back(first);
    for (const NodeId phi : block.phis)
      if (function[phi].operands == values)
        common.push_back({phi, first.access});
  }
  return common;
}

} // namespace

NodeId sourceOf(const Contents& contents, NodeId value) {
  const auto found = std::ranges::find(contents.rbegin(), contents.rend(), value, &Content::value);
  return found != contents.rend() ? found->access : noNode;
}

std::vector<Contents> followContents(const ByteFunction& function, const MemoryOrder& memory,
                                     const std::function<bool(const Node&)>& isFollowed,
                                     const std::function<void(NodeId, const Contents&)>& visit) {
  std::vector<Contents> atEnd(function.blocks.size());
  for (const BlockId block : reversePostorder(function.controlFlow())) {
    Contents contents = contentsOnEntry(function, function.blocks[block], atEnd);
    for (const NodeId id : function.blocks[block].nodes) {
      const Node& node = function[id];
      visit(id, contents);
      std::erase_if(contents, [&](const Content& content) {
        return memory.mayWrite(node, function[content.access], true);
      });
      if (!node.isProgramAccess || node.isShared || !isFollowed(node))
        continue;
      contents.push_back({node.op == ByteOp::Load ? id : node.operands[0], id});
      if (contents.size() > mostContents)
        contents.erase(contents.begin());
    }
    atEnd[block] = std::move(contents);
  }
  return atEnd;
}

} // namespace brisk::codegen
