#include "backend/homes/sink.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

class Sinker {
public:
  Sinker(ByteFunction& function, const MemoryOrder& memory)
      : function_(function), memory_(memory), dominators_(function.controlFlow()),
        users_(function.users()), carries_(function.carries()) {}

  void run() {
    constexpr double nearlyAlways = 0.8;
    for (const BlockId block : dominators_.order())
      if (function_.terminator(block).op != ByteOp::Dispatch)
        for (const BlockId next : function_.blocks[block].successors())
          if (function_.blocks[next].predecessors.size() == 1 &&
              function_.blocks[block].chanceOf(next) < nearlyAlways)
            sink(block, next);
  }

private:
  /// An operation's inputs must be kept until it runs, so only the last few move, and no call may
  /// come between.
  void sink(BlockId from, BlockId to) {
    constexpr std::size_t farthest = 32;
    std::vector<NodeId>& nodes = function_.blocks[from].nodes;
    const std::size_t first = nodes.size() - std::min(nodes.size(), farthest);
    for (std::size_t index = nodes.size(); index-- > first;) {
      const NodeId id = nodes[index];
      if (function_[id].op == ByteOp::Call)
        return;
      if (!(standsAlone(id) || readsSameAfter(id, std::span(nodes).subspan(index + 1))) ||
          !isOnlyNeededFrom(id, to))
        continue;
      nodes.erase(nodes.begin() + index);
      function_[id].block = to;
      function_.blocks[to].nodes.insert(function_.blocks[to].nodes.begin(), id);
    }
  }

  /// Flags do not outlast the branch's test, so a part of a wider operation stays.
  [[nodiscard]] bool standsAlone(NodeId id) const {
    const Node& node = function_[id];
    return node.isPure() && carries_[id] == noNode &&
           (!node.takesCarry() || isNumber(node.operands.back())) &&
           node.op != ByteOp::IncrementIfZero && node.op != ByteOp::DecrementIfZero;
  }

  [[nodiscard]] bool readsSameAfter(NodeId id, std::span<const NodeId> later) const {
    const Node& load = function_[id];
    return load.op == ByteOp::Load && load.isProgramAccess && !load.isShared &&
           load.addressing != Addressing::Through && std::ranges::none_of(later, [&](NodeId other) {
             return memory_.mayWrite(function_[other], load, true);
           });
  }

  [[nodiscard]] bool isOnlyNeededFrom(NodeId id, BlockId start) const {
    return std::ranges::all_of(users_[id], [&](NodeId userId) {
      const Node& user = function_[userId];
      if (user.op != ByteOp::Phi)
        return dominators_.dominates(start, user.block);
      return std::ranges::all_of(
          std::views::zip(user.operands, function_.blocks[user.block].predecessors),
          [&](auto input) {
            return get<0>(input) != id || dominators_.dominates(start, get<1>(input));
          });
    });
  }

  ByteFunction& function_;
  const MemoryOrder& memory_;
  DominatorTree dominators_;
  std::vector<std::vector<NodeId>> users_;
  std::vector<NodeId> carries_;
};

} // namespace

void sinkPastBranches(ByteFunction& function, const MemoryOrder& memory) {
  Sinker(function, memory).run();
}

} // namespace brisk::codegen
