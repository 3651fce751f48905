#include "backend/bytes/simplify.h"

#include "backend/bytes/byte_builder.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace brisk::codegen {

namespace {

/// Removes the phis that merge only one value with themselves.
bool removeNeedlessPhis(ByteFunction& function) {
  std::vector<NodeId> replacements(function.nodeCount(), noNode);
  const auto resolve = [&](NodeId id) {
    while (replacements[id] != noNode)
      id = replacements[id];
    return id;
  };
  bool changed = false;
  for (const BlockId block : reversePostorder(function.controlFlow())) {
    std::map<std::vector<NodeId>, NodeId> seen;
    for (const NodeId phi : function.blocks[block].phis) {
      if (function[phi].op != ByteOp::Phi)
        continue;
      std::vector<NodeId> inputs = function[phi].operands;
      std::ranges::transform(inputs, inputs.begin(), resolve);
      const NodeId twin = seen.try_emplace(inputs, phi).first->second;
      std::erase(inputs, phi);
      if (!inputs.empty() && std::ranges::count(inputs, inputs[0]) == std::ssize(inputs))
        replacements[phi] = inputs[0];
      else if (twin != phi && resolve(twin) != phi)
        replacements[phi] = twin;
      changed |= replacements[phi] != noNode;
    }
  }
  function.replace(replacements);
  return changed;
}

/// Builds each operation again, so that it folds, and reuses an equal one that dominates it.
class Renumbering {
public:
  explicit Renumbering(ByteFunction& function)
      : function_(function), builder_(function), dominators_(function.controlFlow()),
        users_(function.users()), carries_(function.carries()),
        replacements_(function.nodeCount(), noNode) {}

  void run() {
    for (const BlockId block : dominators_.order()) {
      builder_.block = block;
      for (const NodeId id : std::exchange(function_.blocks[block].nodes, {}))
        rebuild(id);
    }
    function_.replace(replacements_);
    function_.pruneEdges();
  }

private:
  struct Available {
    WithCarry results;
    bool isCarryUsed;
  };

  void rebuild(NodeId id) {
    Node& node = function_[id];
    if (node.op == ByteOp::Carry)
      return;
    for (NodeId& operand : node.operands)
      if (replacements_[operand] != noNode)
        operand = replacements_[operand];
    builder_.origin = node.origin;
    if (node.isPure()) {
      const WithCarry results = number(id);
      replacements_[id] = results.value;
      if (isOnlyTested(id) && function_[results.value].isPure() &&
          function_[results.value].block == builder_.block)
        isPassing_.insert(results.value);
      if (carries_[id] != noNode)
        replacements_[carries_[id]] = results.carry;
    } else if (node.op >= ByteOp::Compare && node.op <= ByteOp::IfCarry) {
      rebuildBranch(node);
    } else {
      function_.blocks[builder_.block].nodes.push_back(id);
    }
  }

  /// Whether only a branch uses it, at the end of its own block or of one that only that leads to.
  [[nodiscard]] bool isOnlyTested(NodeId id) const {
    if (users_[id].size() != 1 || function_[users_[id][0]].op != ByteOp::Compare)
      return false;
    const BlockId there = function_[users_[id][0]].block;
    return there == builder_.block ||
           function_.blocks[there].predecessors == std::vector{builder_.block};
  }

  WithCarry number(NodeId id) {
    const Node& old = function_[id];
    std::vector<Available>& equals = available_[{old.op, old.operands}];
    for (const auto& equal : std::views::reverse(equals))
      if (mayReuse(equal, id))
        return equal.results;

    const NodeId firstNew = function_.nodeCount();
    const WithCarry results = builder_.compute(old.op, old.operands);
    if (results.value >= firstNew) {
      Node& fresh = function_[results.value];
      fresh.facts = fresh.facts.narrowedBy(old.facts);
      fresh.named = old.named;
      fresh.byteIndex = old.byteIndex;
      if (fresh.op == old.op && fresh.operands == old.operands && old.knownCarry != noNode)
        fresh.knownCarry = old.knownCarry;
      equals.push_back({results, carries_[id] != noNode});
    }
    return results;
  }

  /// Saving a carry costs more than making it again, so none is kept for long.
  [[nodiscard]] bool mayReuse(const Available& equal, NodeId id) const {
    const BlockId block = function_[equal.results.value].block;
    const auto isImmediate = [&](NodeId operand) { return function_[operand].isImmediate(); };
    if (!dominators_.dominates(block, builder_.block) ||
        (function_.isResumed && std::ranges::all_of(function_[id].operands, isImmediate)))
      return false;
    if (carries_[id] == noNode)
      return true;
    return block == builder_.block ||
           (equal.isCarryUsed && isRestOfChainAvailable(id, equal.results.carry));
  }

  /// Whether each operation that takes the node's carry has an equal that takes `twin`.
  [[nodiscard]] bool isRestOfChainAvailable(NodeId id, NodeId twin) const {
    const NodeId carry = carries_[id];
    return carry == noNode || std::ranges::all_of(users_[carry], [&](NodeId userId) {
             const Node& user = function_[userId];
             if (!user.takesCarry() || user.operands.back() != carry)
               return false;
             std::vector<NodeId> operands = user.operands;
             for (NodeId& operand : operands)
               operand = operand < replacements_.size() && replacements_[operand] != noNode
                             ? replacements_[operand]
                             : operand;
             operands.back() = twin;
             const auto equals = available_.find({user.op, operands});
             return equals != available_.end() && !equals->second.empty() &&
                    isRestOfChainAvailable(userId, equals->second.back().results.carry);
           });
  }

  /// The carry of an operation that this block performs anyway.
  NodeId carryOf(ByteOp op, std::span<const NodeId> leadingOperands) {
    const std::vector<NodeId>& nodes = function_.blocks[builder_.block].nodes;
    const auto last = std::ranges::find_if(
        std::views::reverse(nodes), [&](NodeId id) { return function_[id].op == ByteOp::Carry; });
    constexpr std::ptrdiff_t farthest = 12;
    for (auto id = last; id != nodes.rend() && id - last < farthest; ++id) {
      if (function_[*id].op != ByteOp::Carry)
        continue;
      const Node& producer = function_[function_[*id].operands[0]];
      if (producer.op == op &&
          std::equal(leadingOperands.begin(), leadingOperands.end(), producer.operands.begin()))
        return *id;
    }
    return noNode;
  }

  void rebuildBranch(const Node& node) {
    ByteBlock& block = function_.blocks[builder_.block];
    std::vector<Way> ways;
    ways.reserve(block.targets.size());
    for (std::size_t index = 0; index < block.targets.size(); ++index)
      ways.push_back({block.targets[index], block.chances[index]});
    block.targets.clear();
    block.chances.clear();

    const NodeId a = node.operands[0];
    if (node.op == ByteOp::IfCarry)
      return builder_.branchOnBit(a, ways[0], ways[1]);
    if (node.op == ByteOp::IfSign) {
      const NodeId topBit = carryOf(ByteOp::RotateLeft, std::array{a});
      return topBit != noNode ? builder_.branchOnBit(topBit, ways[0], ways[1])
                              : builder_.branchOnSign(a, ways[0], ways[1]);
    }
    const NodeId b = node.operands[1];
    if (const Node& mask = function_[a]; b == 0 && mask.op == ByteOp::And && mask.operands[1] == 1)
      if (const NodeId lowBit = carryOf(ByteOp::RotateRight, std::array{mask.operands[0]});
          lowBit != noNode)
        return builder_.branchOnBit(lowBit, ways[1], ways[2]);
    if (ways[1].block == ways[2].block)
      if (const NodeId noBorrow = carryOf(ByteOp::Subtract, std::array{a, b, NodeId{1}});
          noBorrow != noNode)
        return builder_.branchOnBit(noBorrow, ways[0],
                                    {ways[1].block, ways[1].chance + ways[2].chance});
    // A limit that has just been worked out is in A, where `sbc` can test it without a copy.
    if (ways[1].block == ways[2].block && isPassing_.contains(b) && !isPassing_.contains(a))
      return builder_.branchOnBit(builder_.subtract(b, a, 0).carry,
                                  {ways[1].block, ways[1].chance + ways[2].chance}, ways[0]);
    builder_.compare(a, b, ways[0], ways[1], ways[2]);
  }

  ByteFunction& function_;
  ByteBuilder builder_;
  DominatorTree dominators_;
  std::vector<std::vector<NodeId>> users_;
  std::vector<NodeId> carries_;
  std::vector<NodeId> replacements_;
  std::set<NodeId> isPassing_; ///< Values that are worked out only to be compared.
  std::map<std::pair<ByteOp, std::vector<NodeId>>, std::vector<Available>> available_;
};

/// Joins each block to a predecessor that leads only to it.
void mergeBlocks(ByteFunction& function) {
  for (const BlockId id : reversePostorder(function.controlFlow())) {
    ByteBlock& block = function.blocks[id];
    while (!block.nodes.empty() && function.terminator(id).op == ByteOp::Jump) {
      const BlockId nextId = block.targets[0];
      ByteBlock& next = function.blocks[nextId];
      if (next.predecessors.size() != 1 || !next.phis.empty())
        break;
      block.nodes.pop_back();
      for (const NodeId node : next.nodes) {
        function[node].block = id;
        block.nodes.push_back(node);
      }
      for (const BlockId successor : next.successors())
        std::ranges::replace(function.blocks[successor].predecessors, nextId, id);
      block.targets = next.targets;
      block.chances = next.chances;
      next = {};
    }
  }
}

} // namespace

void removeDeadNodes(ByteFunction& function) {
  std::vector<char> isLive(function.nodeCount());
  std::vector<NodeId> work;
  for (const ByteBlock& block : function.blocks)
    std::ranges::copy_if(block.nodes, std::back_inserter(work),
                         [&](NodeId id) { return function[id].hasSideEffects(); });
  while (!work.empty()) {
    const NodeId id = work.back();
    work.pop_back();
    if (std::exchange(isLive[id], 1) == 0)
      work.append_range(function[id].operands);
  }
  for (ByteBlock& block : function.blocks)
    for (auto* list : {&block.phis, &block.nodes})
      std::erase_if(*list, [&](NodeId id) { return isLive[id] == 0; });
  for (NodeId& parameter : function.parameters)
    if (parameter != noNode && isLive[parameter] == 0)
      parameter = noNode;
}

void simplify(ByteFunction& function) {
  constexpr unsigned mostRounds = 4;
  function.pruneEdges();
  removeNeedlessPhis(function);
  for (unsigned round = 0; round < mostRounds; ++round) {
    mergeBlocks(function);
    removeDeadNodes(function);
    Renumbering(function).run();
    if (!removeNeedlessPhis(function))
      break;
  }
  removeDeadNodes(function);
}

} // namespace brisk::codegen
