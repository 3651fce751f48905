#include "backend/homes/copies.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

NodeId makeCopy(ByteFunction& function, NodeId source, BlockId block, const Node& like) {
  return function.add({.op = ByteOp::Copy,
                       .operands = {source},
                       .block = block,
                       .facts = function[source].facts,
                       .named = like.named,
                       .byteIndex = like.byteIndex});
}

void insertBeforeTerminator(ByteBlock& block, NodeId node) {
  block.nodes.insert(block.nodes.end() - 1, node);
}

class PointerCopier {
public:
  PointerCopier(ByteFunction& function, PointerThrift thrift)
      : function_(function), thrift_(thrift), graph_(function.controlFlow()), dominators_(graph_),
        ceilings_(graph_.size(), thrift == PointerThrift::None ? 0 : noNode) {
    if (thrift == PointerThrift::BetweenCalls)
      findLoopsWithoutCalls();
  }

  void run() {
    for (const BlockId block : dominators_.order()) {
      const std::vector<BlockId>& from = function_.blocks[block].predecessors;
      local_ = thrift_ == PointerThrift::BetweenCalls && from.size() == 1 ? localAtEnd_[from[0]]
                                                                          : Copies();
      const Instruction* lastOrigin = nullptr;
      for (const NodeId id : std::exchange(function_.blocks[block].nodes, {})) {
        Node& node = function_[id];
        if (node.op == ByteOp::Call ||
            (thrift_ >= PointerThrift::EachAccess && node.origin != lastOrigin))
          local_.clear();
        lastOrigin = node.origin;
        if (node.isAccess() && node.addressing == Addressing::Indirect)
          serve(std::span(node.operands).last<2>(), block);
        function_.blocks[block].nodes.push_back(id);
      }
      constexpr std::size_t mostCarried = 3;
      if (local_.size() <= mostCarried)
        localAtEnd_[block] = local_;
    }
  }

private:
  using Pair = std::array<NodeId, 2>;
  using Copies = std::map<Pair, std::vector<Pair>>;

  /// Inside such a loop, a pointer may be set up as early as the block that enters it.
  void findLoopsWithoutCalls() {
    for (const NaturalLoop& loop : findNaturalLoops(graph_, dominators_).loops) {
      const bool hasCall = std::ranges::any_of(loop.nodes, [&](BlockId block) {
        return std::ranges::any_of(function_.blocks[block].nodes,
                                   [&](NodeId id) { return function_[id].site != noNode; });
      });
      const BlockId header = loop.nodes[0];
      const auto entries =
          std::ranges::count_if(function_.blocks[header].predecessors,
                                [&](BlockId from) { return !dominators_.dominates(header, from); });
      if (!hasCall && entries == 1)
        for (const BlockId block : loop.nodes)
          ceilings_[block] = dominators_.parent(header);
    }
  }

  void serve(std::span<NodeId, 2> pointer, BlockId block) {
    const Pair sources{pointer[0], pointer[1]};
    const BlockId ceiling = ceilings_[block];
    std::vector<Pair>& made = ceiling == noNode ? local_[sources] : lasting_[{sources, ceiling}];
    const auto isAvailable = [&](const Pair& pair) {
      return dominators_.dominates(function_[pair[0]].block, block) &&
             dominators_.dominates(function_[pair[1]].block, block);
    };
    auto found = std::ranges::find_if(made, isAvailable);
    if (found == made.end())
      found = made.insert(made.end(), Pair{copy(sources[0], block), copy(sources[1], block)});
    std::ranges::copy(*found, pointer.begin());
  }

  NodeId copy(NodeId source, BlockId user) {
    constexpr double clearlyRarer = 0.7; // Than the best so far, or the copy stays near its use.
    BlockId best = user;
    for (BlockId block = user; ceilings_[user] != noNode && block != ceilings_[user] &&
                               block != function_[source].block;) {
      block = dominators_.parent(block);
      if (function_.blocks[block].frequency < clearlyRarer * function_.blocks[best].frequency)
        best = block;
    }
    const NodeId id = makeCopy(function_, source, best, function_[source]);
    if (best == user)
      function_.blocks[user].nodes.push_back(id);
    else
      insertBeforeTerminator(function_.blocks[best], id);
    return id;
  }

  ByteFunction& function_;
  PointerThrift thrift_;
  Graph graph_;
  DominatorTree dominators_;
  std::vector<BlockId> ceilings_; ///< For each block, the earliest one that may make its copies.
  std::map<std::pair<Pair, BlockId>, std::vector<Pair>> lasting_;
  Copies local_; ///< Those that no call has come after.
  std::map<BlockId, Copies> localAtEnd_;
};

/// A phi whose old value another still wants is given its new one after that.
std::vector<NodeId> inSafeOrder(const ByteFunction& function, std::vector<NodeId> phis,
                                unsigned edge) {
  std::map<NodeId, unsigned> readers;
  for (const NodeId phi : phis)
    if (const NodeId input = function.original(function[phi].operands[edge]); input != phi)
      ++readers[input];
  // Among the rest, equal constants go together, to share a load.
  std::ranges::stable_sort(phis, std::greater(),
                           [&](NodeId phi) { return function[phi].operands[edge]; });
  for (auto next = phis.begin(); next != phis.end(); ++next) {
    const auto free = std::find_if(next, phis.end(), [&](NodeId phi) { return readers[phi] == 0; });
    if (free != phis.end())
      std::rotate(next, free, free + 1);
    --readers[function.original(function[*next].operands[edge])];
  }
  return phis;
}

} // namespace

void copyPointers(ByteFunction& function, PointerThrift thrift) {
  PointerCopier(function, thrift).run();
}

std::vector<BlockId> isolatePhis(ByteFunction& function) {
  std::vector<BlockId> edgeBlocks;
  const BlockId blockCount = function.blocks.size();
  for (BlockId block = 1; block < blockCount; ++block) {
    const std::vector<NodeId>& phis = function.blocks[block].phis;
    for (unsigned edge = 0; !phis.empty() && edge < function.blocks[block].predecessors.size();
         ++edge) {
      BlockId from = function.blocks[block].predecessors[edge];
      if (function.terminator(from).op != ByteOp::Jump)
        from = edgeBlocks.emplace_back(function.splitEdge(from, block));
      for (const NodeId phi : inSafeOrder(function, phis, edge)) {
        NodeId& input = function[phi].operands[edge];
        input = makeCopy(function, input, from, function[phi]);
        insertBeforeTerminator(function.blocks[from], input);
      }
    }
  }

  // Each phi turns into the copy of a new one, so that its users need no change.
  for (BlockId id = 1; id < blockCount; ++id) {
    ByteBlock& block = function.blocks[id];
    block.nodes.insert(block.nodes.begin(), block.phis.begin(), block.phis.end());
    for (NodeId& phi : block.phis) {
      Node& copy = function[phi];
      phi = function.add(copy);
      copy.op = ByteOp::Copy;
      copy.operands = {phi};
    }
  }
  return edgeBlocks;
}

void rejoinEdges(ByteFunction& function, const std::vector<BlockId>& edgeBlocks) {
  for (const BlockId id : edgeBlocks) {
    ByteBlock& block = function.blocks[id];
    if (block.nodes.size() != 1)
      continue;
    std::ranges::replace(function.blocks[block.predecessors[0]].targets, id, block.targets[0]);
    std::ranges::replace(function.blocks[block.targets[0]].predecessors, id, block.predecessors[0]);
    block = {};
  }
}

} // namespace brisk::codegen
