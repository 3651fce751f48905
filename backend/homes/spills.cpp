#include "backend/homes/spills.h"

#include "backend/homes/copies.h"
#include "backend/homes/eviction.h"
#include "backend/homes/stack_slots.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

/// Gives each edge into a block with several predecessors a place for code of its own.
std::vector<BlockId> splitEdgesIntoJoins(ByteFunction& function) {
  std::vector<BlockId> edgeBlocks;
  for (const BlockId block : reversePostorder(function.controlFlow()))
    if (const std::vector<BlockId> from = function.blocks[block].predecessors; from.size() > 1)
      for (const BlockId predecessor : from)
        if (function.terminator(predecessor).op != ByteOp::Jump)
          edgeBlocks.push_back(function.splitEdge(predecessor, block));
  return edgeBlocks;
}

/// A load from a variable need not happen until its value is wanted, if no store comes first.
FrameContents withLoadsPutOff(FrameContents contents, const Liveness& liveness) {
  const std::set<NodeId> present(std::from_range, liveness.nodes());
  for (const auto& [offset, loads] : contents.loads) {
    std::vector<unsigned> stores;
    for (const NodeId store : contents.stores[offset])
      if (present.contains(store))
        stores.push_back(liveness.positionOf(store));
    std::ranges::sort(stores);
    for (const NodeId load : loads)
      if (present.contains(load) && liveness.rangeOf(load).spanned(stores).empty()) {
        contents.offsets[load] = offset;
        contents.unread.insert(load);
      }
  }
  return contents;
}

class Spiller {
public:
  Spiller(ByteFunction& function, Program& program, const Frame& frame,
          const FrameContents& contents, const Thrift& thrift)
      : function_(function), program_(program), frame_(frame), thrift_(thrift), builder_(function),
        stack_(builder_, program), graph_(function.controlFlow()), dominators_(graph_),
        liveness_(function), contents_(withLoadsPutOff(contents, liveness_)),
        atStart_(graph_.size()), atEnd_(graph_.size()) {}

  StackLayout run() {
    findQuietLoops();
    if (thrift_.mostHeld)
      evicted_ = chooseEvicted(function_, liveness_, *thrift_.mostHeld, contents_);
    std::erase_if(heldPhis_, [&](NodeId phi) { return evicted_.contains(phi); });
    slots_ = assignStackSlots(function_, liveness_, contents_, findOutlasting(), heldPhis_);
    if (slots_.offsets.empty())
      return {};
    for (const BlockId block : dominators_.order())
      addLoads(block);
    std::vector<Bytes> storedFirst(graph_.size());
    for (const auto& [value, readers] : firstReaders_)
      if (const BlockId block = chooseStoringBlock(value, readers); block != noNode)
        storedFirst[block].push_back(value);
    for (const BlockId block : dominators_.order())
      addStores(block, storedFirst[block]);
    return slots_.needs;
  }

private:
  /// For values of the frame, the nodes that hold them outside it.
  using Copies = std::map<NodeId, NodeId>;

  [[nodiscard]] bool losesHomes(NodeId id) const {
    return function_[id].site != noNode &&
           (thrift_.spillsAtEveryCall || frame_.calls[function_[id].site].isRecursive);
  }

  /// A quiet loop has no call that loses the homes.
  void findQuietLoops() {
    for (const NaturalLoop& loop : findNaturalLoops(graph_, dominators_).loops) {
      std::map<NodeId, double> reads;
      bool isQuiet = true;
      for (const BlockId block : loop.nodes)
        for (const NodeId id : function_.blocks[block].nodes) {
          isQuiet &= !losesHomes(id);
          for (const NodeId operand : function_[id].operands)
            reads[operand] += function_.blocks[block].frequency;
        }
      if (!isQuiet)
        continue;
      quietLoops_[loop.nodes[0]] = std::move(reads);
      for (const BlockId block : loop.nodes)
        heldPhis_.insert_range(function_.blocks[block].phis);
    }
  }

  /// Whether it comes in A or X, and must wait while something else is pushed. In the frame it
  /// needs no scratch byte, which the function would have to save.
  [[nodiscard]] bool isHeldByPush(NodeId argument) const {
    if (!function_[argument].reg || !std::ranges::contains(function_.blocks[0].phis, argument))
      return false;
    const std::vector<NodeId>& nodes = function_.blocks[0].nodes;
    const auto body = contents_.prologueEnd == noNode
                          ? nodes.begin()
                          : std::ranges::find(nodes, contents_.prologueEnd) + 1;
    const auto first = std::find_if(body, nodes.end(), [&](NodeId id) {
      return function_[id].op == ByteOp::Call ||
             std::ranges::contains(function_[id].operands, argument);
    });
    return first != nodes.end() && pushes(function_[*first]) != 0 &&
           !std::ranges::contains(function_[*first].operands, argument);
  }

  [[nodiscard]] std::set<NodeId> findOutlasting() const {
    std::vector<unsigned> calls;
    for (const NodeId id : liveness_.nodes())
      if (losesHomes(id))
        calls.push_back(liveness_.positionOf(id));
    std::set<NodeId> outlasting = evicted_;
    for (const NodeId id : liveness_.nodes())
      if (!liveness_.rangeOf(id).spanned(calls).empty())
        outlasting.insert(id);
    for (const NodeId argument : contents_.pushable)
      if (isHeldByPush(argument))
        outlasting.insert(argument);
    return outlasting;
  }

  [[nodiscard]] Copies copiesOnEntry(BlockId block) const {
    std::optional<Copies> common;
    for (const BlockId from : function_.blocks[block].predecessors) {
      if (quietLoops_.contains(block) && dominators_.dominates(block, from))
        continue;
      const Copies& offered = atEnd_[from];
      if (!common)
        common = offered;
      std::erase_if(*common, [&](const auto& copy) {
        return !offered.contains(copy.first) || offered.at(copy.first) != copy.second ||
               !std::ranges::binary_search(liveness_.liveIn(block), copy.first);
      });
    }
    return common.value_or(Copies());
  }

  /// Empties the block for `builder_` to fill again, and returns what it held.
  std::vector<NodeId> reopen(BlockId block) {
    builder_.block = block;
    pushed_ = 0;
    isInPrologue_ = block == 0 && contents_.prologueEnd != noNode;
    return std::exchange(function_.blocks[block].nodes, {});
  }

  /// Keeps count of the arguments that lie on top of the frame.
  void keep(NodeId id) {
    function_.blocks[builder_.block].nodes.push_back(id);
    const Node& node = function_[id];
    if (node.site != noNode)
      pushed_ = 0;
    else if (!isInPrologue_)
      pushed_ += pushes(node);
    isInPrologue_ &= id != contents_.prologueEnd;
  }

  [[nodiscard]] bool calls(const Node& node, std::string_view routine) const {
    return program_.symbols.is(node.location, SymbolKind::Library) &&
           program_.symbols[node.location.symbol].name == routine;
  }

  [[nodiscard]] unsigned pushes(const Node& node) const {
    if (calls(node, "pusha"))
      return 1;
    return calls(node, "pushax") || calls(node, "pusha0") || calls(node, "pushwysp") ? 2 : 0;
  }

  void addLoads(BlockId id) {
    ByteBlock& block = function_.blocks[id];
    copies_ = copiesOnEntry(id);
    for (const NodeId phi : block.phis)
      if (slots_.offsets.contains(phi) && !slots_.phis.contains(phi))
        copies_[phi] = phi;
    atStart_[id] = copies_;
    const std::vector<NodeId> nodes = reopen(id);
    bool isInEpilogue = false;
    for (const auto [index, next] : std::views::enumerate(nodes)) {
      Node& node = function_[next];
      if (contents_.unread.contains(next))
        continue;
      if (!isInPrologue_ && !isInEpilogue)
        dropEvicted();
      isInEpilogue |= contents_.epilogues.contains(next);
      builder_.origin = node.origin;
      if (node.op == ByteOp::Jump)
        prepareEdge(id, block.targets[0]);
      if (contents_.epilogues.contains(next))
        for (const NodeId later : nodes | std::views::drop(index))
          for (const NodeId operand : function_[later].operands)
            fetch(operand);
      if (node.op == ByteOp::Call)
        fetchWord(node);
      if (!node.isAttached())
        for (NodeId& operand : node.operands)
          operand = fetch(operand);
      if (pushes(node) != 0 && !isInPrologue_)
        std::erase_if(copies_, [&](const auto& copy) { return isPushedArgument(copy); });
      keep(next);
      if (losesHomes(next))
        copies_.clear();
      if (slots_.offsets.contains(next))
        copies_[next] = next;
    }
    dropEvicted();
    atEnd_[id] = std::move(copies_);
  }

  void dropEvicted() {
    std::erase_if(copies_, [&](const auto& copy) { return evicted_.contains(copy.first); });
  }

  /// It is as quick to load again as to keep in a home.
  [[nodiscard]] bool isPushedArgument(const Copies::value_type& copy) const {
    return copy.first == copy.second && slots_.present.contains(copy.first);
  }

  [[nodiscard]] bool isOnlyInFrame(NodeId value) const {
    return slots_.offsets.contains(value) && !copies_.contains(value);
  }

  /// Its depth in the stack at this point. It must have been stored by then.
  unsigned readOffset(NodeId value) {
    const auto [readers, isNew] = firstReaders_.try_emplace(value, builder_.block);
    readers->second = dominators_.commonDominator(readers->second, builder_.block);
    return slots_.offsets.at(value) + pushed_;
  }

  void noteCopy(NodeId value, NodeId copy) {
    function_[copy].facts = function_[value].facts;
    function_[copy].named = function_[value].named;
    function_[copy].byteIndex = function_[value].byteIndex;
    copies_[value] = copy;
  }

  NodeId fetch(NodeId value) {
    if (isOnlyInFrame(value))
      noteCopy(value, stack_.access(readOffset(value)));
    return copies_.contains(value) ? copies_[value] : value;
  }

  /// Whether the two are a word that cc65's routines can reach.
  [[nodiscard]] bool isWord(NodeId low, NodeId high) const {
    constexpr unsigned farthest = 250;
    return slots_.offsets.at(low) + 1 == slots_.offsets.at(high) &&
           slots_.offsets.at(high) + pushed_ <= farthest;
  }

  /// Such a routine saves three bytes for twelve cycles, beside a call that takes far longer.
  [[nodiscard]] bool isWorthACall() const { return program_.level != Level::O3; }

  void fetchWord(Node& call) {
    const NodeId low = call.operands[A];
    const NodeId high = call.operands[X];
    if (!isOnlyInFrame(low) || !isOnlyInFrame(high) || !isWord(low, high))
      return;
    readOffset(low);
    const unsigned offset = readOffset(high);
    if (calls(call, "pushax")) {
      call.location = {program_.symbols.library("pushwysp")};
      call.operands = {undefinedByte, undefinedByte, offset + 2};
      call.clobbers = cpu::all;
    } else if (isWorthACall()) {
      const NodeId load = stack_.call("ldaxysp", {undefinedByte, undefinedByte, offset}, 0);
      noteCopy(low, builder_.append({.op = ByteOp::Result, .operands = {load}, .reg = A}));
      noteCopy(high, builder_.append({.op = ByteOp::Result, .operands = {load}, .reg = X}));
    }
  }

  void prepareEdge(BlockId from, BlockId to) {
    if (quietLoops_.contains(to) && !dominators_.dominates(to, from))
      for (const auto [value, reads] : quietLoops_[to])
        if (reads > function_.blocks[from].frequency && !evicted_.contains(value) &&
            std::ranges::binary_search(liveness_.liveIn(to), value))
          fetch(value);
    std::vector<std::pair<unsigned, NodeId>> stores;
    for (const NodeId phi : function_.blocks[to].phis) {
      NodeId& input = function_[phi].operands[function_.blocks[to].indexOf(from)];
      if (!slots_.phis.contains(phi))
        input = fetch(input);
      else if (slots_.offsets.contains(input) && slots_.offsets[input] == slots_.offsets[phi])
        readOffset(input);
      else
        stores.emplace_back(slots_.offsets[phi], input);
    }
    storeTogether(std::move(stores));
  }

  /// Stores each value at its offset, as if all at once: they may exchange places.
  void storeTogether(std::vector<std::pair<unsigned, NodeId>> stores) {
    const auto values = [&] { return stores | std::views::values; };
    std::ranges::sort(stores);
    while (!stores.empty()) {
      const auto [offset, value] = stores.front();
      const NodeId copy = fetch(value);
      for (const NodeId other : values())
        if (isOnlyInFrame(other) && slots_.offsets.at(other) == offset)
          fetch(other);
      stack_.access(offset, copy);
      stores.erase(stores.begin());
      // What has just been fetched goes next, so that few values wait at a time.
      std::ranges::stable_partition(stores, [&](const auto& store) {
        return evicted_.contains(store.second) && copies_.contains(store.second);
      });
      if (evicted_.contains(value) && !std::ranges::contains(values(), value))
        copies_.erase(value);
    }
  }

  /// The rarest block that still has the value at its start, and comes before every load of it.
  /// `noNode` if it is best stored as it is made, or needs no store.
  BlockId chooseStoringBlock(NodeId value, BlockId readers) {
    if (slots_.present.contains(value) || slots_.phis.contains(value))
      return noNode;
    constexpr double clearlyRarer = 0.7;
    const Node& node = function_[value];
    BlockId best = node.block;
    for (BlockId block = readers; block != node.block; block = dominators_.parent(block))
      if (atStart_[block].contains(value) && atStart_[block][value] == value &&
          function_.blocks[block].frequency < clearlyRarer * function_.blocks[best].frequency)
        best = block;
    if (best != node.block || node.op == ByteOp::Phi || node.op == ByteOp::Parameter)
      return best;
    storedAtOnce_.insert(value);
    return noNode;
  }

  void addStores(BlockId block, Bytes waiting) {
    std::erase_if(function_.blocks[block].phis,
                  [&](NodeId phi) { return slots_.phis.contains(phi); });
    for (const NodeId id : reopen(block)) {
      if (!function_[id].isAttached() && !isInPrologue_)
        store(std::exchange(waiting, {}));
      builder_.origin = function_[id].origin;
      keep(id);
      if (storedAtOnce_.contains(id))
        waiting.push_back(id);
    }
  }

  void store(const Bytes& values) {
    if (values.size() == 2 && function_[values[0]].reg == A && function_[values[1]].reg == X &&
        isWord(values[0], values[1]) && isWorthACall()) {
      stack_.call("staxysp", {values[0], values[1], slots_.offsets[values[0]] + pushed_},
                  cpu::a | cpu::x);
      return;
    }
    for (const NodeId value : values)
      stack_.access(slots_.offsets[value] + pushed_, value);
  }

  ByteFunction& function_;
  Program& program_;
  const Frame& frame_;
  const Thrift& thrift_;
  ByteBuilder builder_;
  CStack stack_;
  Graph graph_;
  DominatorTree dominators_;
  Liveness liveness_;
  FrameContents contents_;
  std::set<NodeId> heldPhis_; ///< Those of quiet loops, which stay out of the frame.
  std::set<NodeId> evicted_;  ///< They have a copy outside the frame only while it is being used.
  std::map<BlockId, std::map<NodeId, double>> quietLoops_; ///< By header: how often each is read.
  StackSlots slots_;
  std::vector<Copies> atStart_, atEnd_;
  Copies copies_;
  std::map<NodeId, BlockId> firstReaders_; ///< The last block that comes before all its loads.
  std::set<NodeId> storedAtOnce_;
  unsigned pushed_ = 0;
  bool isInPrologue_ = false;
};

} // namespace

StackLayout spillToStack(ByteFunction& function, Program& program, const Frame& frame,
                         const FrameContents& contents, const Thrift& thrift) {
  const std::vector<BlockId> edgeBlocks = splitEdgesIntoJoins(function);
  StackLayout needs = Spiller(function, program, frame, contents, thrift).run();
  rejoinEdges(function, edgeBlocks);
  return needs;
}

} // namespace brisk::codegen
