#include "backend/homes/schedule.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// How far ahead to look for something better to do, and how far back for a conflicting access.
constexpr std::size_t lookahead = 24;
constexpr std::size_t memoryWindow = 96;

class Scheduler {
public:
  Scheduler(ByteFunction& function, const MemoryOrder& memory)
      : function_(function), memory_(memory), users_(function.users()),
        carries_(function.carries()), items_(function.nodeCount()) {}

  void scheduleBlock(BlockId block) {
    block_ = block;
    const std::vector<NodeId> nodes = std::exchange(function_.blocks[block].nodes, {});
    for (const NodeId id : nodes)
      if (!function_[id].isAttached())
        for (const NodeId operand : function_[id].operands)
          ++items_[operand].waitingUses;

    std::vector<NodeId> region;
    std::size_t accesses = 0;
    for (const NodeId id : nodes) {
      const Node& node = function_[id];
      if (node.isAttached()) {
        if (node.op == ByteOp::Result)
          output().push_back(id);
        last_ = id;
      } else if (node.op == ByteOp::Call || node.isTerminator()) {
        scheduleRegion(std::exchange(region, {}), id);
        append(id);
        accesses = 0;
      } else {
        region.push_back(id);
        if (node.isAccess() && ++accesses % memoryWindow == 0 && !node.hasValue())
          scheduleRegion(std::exchange(region, {}), noNode);
      }
    }
  }

private:
  struct Item {
    bool isPending = false; ///< In the current region, and not yet placed.
    bool isLazy = false;    ///< Placed only when a user needs it.
    bool feedsExit = false;
    unsigned waitingUses = 0;
    std::vector<NodeId> after; ///< Accesses that must come first.
  };

  std::vector<NodeId>& output() { return function_.blocks[block_].nodes; }
  [[nodiscard]] NodeId producerOf(NodeId id) const {
    return function_[id].isAttached() ? function_[id].operands[0] : id;
  }
  [[nodiscard]] bool isPending(NodeId id) const { return items_[producerOf(id)].isPending; }

  void scheduleRegion(const std::vector<NodeId>& region, NodeId exit) {
    describe(region, exit);
    for (std::size_t first = 0; first < region.size();) {
      if (!items_[region[first]].isPending)
        ++first;
      else
        place(choose(std::span(region).subspan(first)));
    }
  }

  void describe(const std::vector<NodeId>& region, NodeId exit) {
    std::vector<NodeId> accesses;
    for (const NodeId id : region) {
      items_[id].isPending = true;
      if (!function_[id].isAccess())
        continue;
      for (const NodeId earlier : accesses)
        if (memory_.mustKeepOrder(function_[earlier], function_[id]))
          items_[id].after.push_back(earlier);
      accesses.push_back(id);
    }
    for (const NodeId id : region) {
      const bool isCheap = function_[id].op == ByteOp::Load || isIndexStep(id);
      items_[id].isLazy =
          isCheap && std::ranges::any_of(users_[id], [&](NodeId user) { return isPending(user); });
    }
    if (exit != noNode && function_[exit].isTerminator())
      for (const NodeId operand : function_[exit].operands)
        markFeedsExit(producerOf(operand));
  }

  void markFeedsExit(NodeId id) {
    while (items_[id].isPending) {
      items_[id].feedsExit = true;
      if (!function_[id].takesCarry() || !function_[function_[id].operands.back()].isAttached())
        break;
      id = producerOf(function_[id].operands.back());
    }
  }

  [[nodiscard]] bool isIndexStep(NodeId id) const {
    return smallStepOf(function_[id]) && carries_[id] == noNode &&
           std::ranges::all_of(users_[id], [&](NodeId user) {
             return function_[user].isAccess() && !function_[user].address().empty() &&
                    function_[user].address()[0] == id;
           });
  }

  NodeId choose(std::span<const NodeId> rest) {
    if (const NodeId follower = chooseFollower(); follower != noNode)
      return follower;
    const NodeId link = nextLink(lastCarrier_);
    if (link != noNode && isReady(link, true))
      return link;

    std::vector<NodeId> window;
    for (const NodeId id : rest.first(std::min(rest.size(), 4 * lookahead)))
      if (items_[id].isPending && !items_[id].isLazy && window.size() < lookahead)
        window.push_back(id);
    for (const NodeId id : window)
      if (isReady(id, true) && mayStart(id, true) && !shouldWait(id))
        return id;
    // Testing a loaded byte again later costs less than copying what it was loaded through.
    for (const NodeId id : window)
      if (function_[id].op == ByteOp::Load && function_[id].addressing >= Addressing::Indirect &&
          isReady(id, true))
        return id;
    for (const NodeId id : window)
      if (isReady(id, true) && mayStart(id, true) && !items_[id].feedsExit)
        return id;
    return window.empty() ? rest.front() : window.front();
  }

  /// A user of the value in the accumulator. Those that leave it there come first.
  NodeId chooseFollower() {
    if (last_ == noNode)
      return noNode;
    NodeId best = noNode;
    for (const NodeId user : users_[last_]) {
      if (!items_[user].isPending || items_[user].isLazy || function_[user].isTerminator() ||
          !isReady(user, false) || !mayStart(user, false) || shouldWait(user))
        continue;
      if (function_[user].op == ByteOp::Store || function_[user].op == ByteOp::Copy)
        return user;
      best = best == noNode ? user : best;
    }
    return best;
  }

  /// The pending operation that takes the node's carry.
  [[nodiscard]] NodeId nextLink(NodeId id) const {
    if (id == noNode || carries_[id] == noNode)
      return noNode;
    for (const NodeId user : users_[carries_[id]])
      if (items_[user].isPending)
        return user;
    return noNode;
  }

  /// Whether it needs only lazy nodes and `assumed`. With `mayForce`, so may its place in memory.
  [[nodiscard]] bool isReady(NodeId id, bool mayForce, NodeId assumed = noNode) const {
    const auto isAtHand = [&](NodeId needed, bool mayPull) {
      return !items_[needed].isPending || needed == assumed ||
             (mayPull && items_[needed].isLazy && isReady(needed, mayForce, assumed));
    };
    // The nearest earlier accesses decide it: following them all would take exponential time.
    const std::vector<NodeId>& after = items_[id].after;
    return std::ranges::all_of(
               function_[id].operands,
               [&](NodeId operand) { return isAtHand(producerOf(operand), true); }) &&
           std::ranges::all_of(after, [&](NodeId earlier) {
             return !items_[earlier].isPending || (mayForce && isPullable(earlier));
           });
  }

  [[nodiscard]] bool isPullable(NodeId id) const {
    const auto isSettled = [&](NodeId needed) {
      return !isPending(needed) || items_[producerOf(needed)].isLazy;
    };
    return items_[id].isLazy && std::ranges::all_of(function_[id].operands, isSettled) &&
           std::ranges::all_of(items_[id].after, isSettled);
  }

  /// One carry chain is open at a time, and only one that can be finished.
  [[nodiscard]] bool mayStart(NodeId id, bool isInOrder) const {
    if (!function_[id].takesCarry())
      return true;
    const NodeId open = nextLink(lastCarrier_);
    if (open != noNode)
      return open == id;
    for (NodeId previous = id, link = nextLink(id); link != noNode;
         previous = std::exchange(link, nextLink(link)))
      for (const NodeId operand : function_[link].operands)
        if (const NodeId needed = producerOf(operand);
            needed != previous && items_[needed].isPending &&
            !(items_[needed].isLazy && (isInOrder || isPullable(needed))))
          return false;
    return true;
  }

  [[nodiscard]] bool shouldWait(NodeId id) const {
    if (id == nextLink(lastCarrier_))
      return false;
    for (NodeId link = id; link != noNode; link = nextLink(link))
      if (items_[link].feedsExit || replacesLiveValue(link))
        return true;
    return false;
  }

  /// Whether it makes a variable's next value while others here still need the present one.
  [[nodiscard]] bool replacesLiveValue(NodeId id) const {
    const Node& node = function_[id];
    if (!node.isPure())
      return false;
    const auto isWantedElsewhere = [&](NodeId old) {
      const auto isPendingUser = [&](NodeId user) {
        return user != id && items_[user].isPending && !function_[user].isTerminator() &&
               (!isStep(user) || user <= id || isIndexStep(user));
      };
      // A pointer's copy shares its home, if the pointer stays as it is for as long.
      const auto isWantedCopy = [&](NodeId user) {
        return function_[user].op == ByteOp::Copy &&
               std::ranges::any_of(users_[user], isPendingUser);
      };
      return !function_[old].isImmediate() &&
             ((items_[old].waitingUses > std::ranges::count(node.operands, old) &&
               std::ranges::any_of(users_[old], isPendingUser)) ||
              std::ranges::any_of(users_[old], isWantedCopy));
    };
    for (const NodeId user : users_[id])
      if (function_[user].op == ByteOp::Phi ? isWantedElsewhere(user) : waitsForPointerUse(user))
        return true;
    return isStep(id) && isWantedElsewhere(node.operands[0]);
  }

  /// Whether it is a store to a pointer variable that an access has yet to go through.
  [[nodiscard]] bool waitsForPointerUse(NodeId id) const {
    const Node& store = function_[id];
    return store.op == ByteOp::Store && store.addressing == Addressing::Direct &&
           std::ranges::any_of(items_[id].after, [&](NodeId earlier) {
             const Node& access = function_[earlier];
             return items_[earlier].isPending && access.addressing == Addressing::Through &&
                    access.location.symbol == store.location.symbol;
           });
  }

  [[nodiscard]] bool isStep(NodeId id) const {
    const Node& node = function_[id];
    return node.op == ByteOp::IncrementIfZero ||
           (node.op == ByteOp::Add && isNumber(node.operands[1]) &&
            (smallStepOf(node) || node.operands[1] == 0));
  }

  void place(NodeId id) {
    if (!items_[id].isPending)
      return;
    const Node& node = function_[id];
    // Indices first, so that the loads themselves come last.
    for (const NodeId operand : node.operands)
      if (items_[operand].isPending && items_[operand].isLazy)
        for (const NodeId part : function_[operand].operands)
          if (!isIndexStep(part))
            place(producerOf(part));
    for (const NodeId earlier : items_[id].after)
      if (!std::ranges::contains(node.operands, earlier))
        place(earlier);
    if (node.op == ByteOp::Store)
      for (const NodeId part : node.address())
        place(producerOf(part));
    for (const NodeId operand : node.operands)
      place(producerOf(operand));
    append(id);
  }

  void append(NodeId id) {
    const Node& node = function_[id];
    items_[id].isPending = false;
    output().push_back(id);
    for (const NodeId operand : node.operands)
      --items_[operand].waitingUses;
    if (carries_[id] != noNode) {
      output().push_back(carries_[id]);
      lastCarrier_ = id;
    }
    if (node.op == ByteOp::Store || node.op == ByteOp::Copy)
      last_ = function_[node.operands[0]].isImmediate() ? last_ : node.operands[0];
    else
      last_ = id;
  }

  ByteFunction& function_;
  const MemoryOrder& memory_;
  std::vector<std::vector<NodeId>> users_;
  std::vector<NodeId> carries_;
  std::vector<Item> items_;
  BlockId block_ = 0;
  NodeId last_ = noNode;
  NodeId lastCarrier_ = noNode;
};

} // namespace

std::optional<int> smallStepOf(const Node& node) {
  constexpr int most = 3;
  if (node.op != ByteOp::Add || node.operands[2] != 0 || !isNumber(node.operands[1]))
    return std::nullopt;
  const int step = node.operands[1] < 128 ? static_cast<int>(node.operands[1])
                                          : static_cast<int>(node.operands[1]) - 256;
  return std::abs(step) <= most ? std::optional(step) : std::nullopt;
}

void schedule(ByteFunction& function, const MemoryOrder& memory) {
  Scheduler scheduler(function, memory);
  for (BlockId block = 0; block < function.blocks.size(); ++block)
    scheduler.scheduleBlock(block);
}

} // namespace brisk::codegen
