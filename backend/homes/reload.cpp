#include "backend/homes/reload.h"

#include "backend/homes/contents.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

class Reloader {
public:
  Reloader(ByteFunction& function, const MemoryOrder& memory, double bytePrice)
      : function_(function), memory_(memory), bytePrice_(bytePrice), reads_(function.nodeCount()),
        isDropped_(function.nodeCount()) {}

  void run() {
    const std::vector<BlockId> order = reversePostorder(function_.controlFlow());
    const auto isFollowed = [](const Node& access) {
      return access.addressing == Addressing::Indexed || access.addressing == Addressing::Indirect;
    };
    Contents onEntry;
    atEnd_ =
        followContents(function_, memory_, isFollowed, [&](NodeId id, const Contents& contents) {
          const BlockId block = function_[id].block;
          if (id == function_.blocks[block].nodes.front())
            onEntry = contents;
          for (const NodeId operand : function_[id].operands) {
            if (function_[id].isAttached() || function_[operand].isImmediate())
              continue;
            const NodeId now = sourceOf(contents, operand);
            reads_[operand].push_back(
                {id, block, now != noNode ? now : sourceOf(onEntry, operand), now == noNode});
          }
        });
    for (const BlockId block : order)
      notePhiInputs(block);
    // Backwards, so that a phi which goes no longer keeps its inputs.
    std::ranges::for_each(std::views::reverse(order), [&](BlockId block) {
      for (const NodeId id : std::vector(function_.blocks[block].nodes))
        consider(id);
      for (const NodeId id : std::vector(function_.blocks[block].phis))
        consider(id);
    });
  }

private:
  /// A use of a value, and an access whose address holds the value then, if there is one.
  struct Read {
    NodeId user;
    BlockId block; ///< For a phi, the predecessor.
    NodeId source;
    /// The block overwrites the source first, as a swap does, so it must be read on entry and kept.
    bool isEarly = false;
  };

  static constexpr std::size_t mostReloads = 8;

  void notePhiInputs(BlockId id) {
    const ByteBlock& block = function_.blocks[id];
    for (const NodeId phi : block.phis)
      for (std::size_t index = 0; index < function_[phi].operands.size(); ++index) {
        const NodeId input = function_[phi].operands[index];
        const BlockId from = block.predecessors[index];
        reads_[input].push_back({phi, from, sourceOf(atEnd_[from], input)});
      }
  }

  [[nodiscard]] double price(BlockId block, double cycles, double bytes) const {
    return function_.blocks[block].frequency * cycles + bytePrice_ * bytes;
  }

  /// What a read of memory costs beyond a read of a home.
  [[nodiscard]] double priceOfReload(const Read& read) const {
    const Node& source = function_[read.source];
    // An index, or else a pointer, that the block has no other use for must be kept and fetched.
    const NodeId key = source.address()[source.addressing == Addressing::Indexed ? 0 : 1];
    const bool isAtHand = std::ranges::any_of(reads_[key], [&](const Read& other) {
      return other.block == read.block && function_[other.user].isAccess();
    });
    if (source.addressing == Addressing::Indexed)
      return price(read.block, isAtHand ? 1 : 2.5, isAtHand ? 1 : 2);
    return price(read.block, isAtHand ? 4 : 6, isAtHand ? 1.5 : 3);
  }

  /// Whether the value tends to leave its block in a register, having only been stored or tested.
  [[nodiscard]] bool staysInRegister(NodeId value, const std::vector<Read>& reads) const {
    const BlockId home = function_[value].block;
    const std::vector<NodeId>& tested = function_.terminator(home).operands;
    // Of two bytes that are loaded to be compared, one must come from memory.
    if (tested.size() == 2 && tested[1] == value && function_[tested[0]].op == ByteOp::Load &&
        function_[tested[0]].block == home)
      return false;
    return std::ranges::contains(tested, value) &&
           !std::ranges::any_of(reads, [&](const Read& read) {
             const Node& user = function_[read.user];
             return read.block == home && user.isPure();
           });
  }

  /// Such an operand must come from memory.
  [[nodiscard]] bool isSubtracted(NodeId value, const Read& read) const {
    const Node& user = function_[read.user];
    return (user.op == ByteOp::Subtract || user.op == ByteOp::SignedLess ||
            user.op == ByteOp::Compare) &&
           user.operands[1] == value;
  }

  /// Two operations can each read the array for less than it takes to keep a copy between them.
  [[nodiscard]] bool isBetterReadTwice(const Node& node, const std::vector<Read>& reads) const {
    return node.op == ByteOp::Load && node.addressing == Addressing::Indexed && reads.size() == 2 &&
           reads[0].user != reads[1].user && reads[1].source != noNode && !reads[1].isEarly &&
           function_[reads[0].user].isPure() && function_[reads[1].user].op != ByteOp::Phi &&
           reads[0].block == node.block && reads[1].block == node.block;
  }

  void consider(NodeId value) {
    if (value >= reads_.size())
      return;
    const Node& node = function_[value];
    std::vector<Read>& reads = reads_[value];
    std::erase_if(reads, [&](const Read& read) {
      return read.user < isDropped_.size() && isDropped_[read.user] != 0;
    });
    const bool isPhi = node.op == ByteOp::Phi;
    std::vector<Read> later; // The first in each block.
    bool isUsedAtHome = false;
    for (const Read& read : reads) {
      if (read.block == node.block && !isPhi && function_[read.user].op != ByteOp::Phi)
        isUsedAtHome = true;
      else if (!std::ranges::contains(later, read.block, &Read::block))
        later.push_back(read);
      const Node& user = function_[read.user];
      if (later.size() > mostReloads ||
          (user.isAccess() && std::ranges::contains(user.address(), value)))
        return;
    }
    if (reads.empty() && (isPhi || (node.op == ByteOp::Load && !node.isShared)))
      return drop(value);
    if (isBetterReadTwice(node, reads)) {
      const Read second = reads[1];
      std::ranges::replace(function_[second.user].operands, value, addLoad(value, second));
      return;
    }
    if (later.empty() || std::ranges::contains(later, noNode, &Read::source) ||
        staysInRegister(value, reads))
      return;
    const bool isLoad = node.op == ByteOp::Load;
    double saving = price(node.block, 3, 2);
    if (isLoad && !isUsedAtHome)
      saving += price(node.block, 4, 3);
    else if (isLoad)
      saving += isSubtracted(value, reads[0]) ? price(node.block, 3, 2) : price(node.block, 1, 0);
    for (const Read& read : later)
      saving -=
          priceOfReload(read) +
          (function_[read.user].op == ByteOp::Phi || read.isEarly ? price(read.block, 3, 2) : 0);
    if (saving <= 0)
      return;
    for (const Read& read : later)
      reload(value, read);
    if (isPhi || (isLoad && !isUsedAtHome))
      drop(value);
  }

  NodeId addLoad(NodeId value, const Read& first) {
    Node load = function_[first.source];
    if (load.op == ByteOp::Store)
      load.operands.erase(load.operands.begin());
    load.op = ByteOp::Load;
    load.block = first.block;
    load.facts = function_[value].facts;
    const NodeId id = function_.add(load);
    std::vector<NodeId>& nodes = function_.blocks[first.block].nodes;
    nodes.insert(first.isEarly ? nodes.begin()
                               : std::ranges::find(nodes.begin(), nodes.end() - 1, first.user),
                 id);
    for (const NodeId part : load.operands)
      if (part < reads_.size())
        reads_[part].push_back({id, first.block, noNode});
    return id;
  }

  /// Serves `first` and the reads after it in its block.
  void reload(NodeId value, const Read& first) {
    const NodeId id = addLoad(value, first);
    for (const Read& read : reads_[value]) {
      Node& user = function_[read.user];
      if (read.block != first.block)
        continue;
      if (user.op == ByteOp::Phi)
        user.operands[function_.blocks[user.block].indexOf(read.block)] = id;
      else if (first.block != function_[value].block || function_[value].op == ByteOp::Phi)
        std::ranges::replace(user.operands, value, id);
    }
  }

  void drop(NodeId id) {
    ByteBlock& block = function_.blocks[function_[id].block];
    std::erase(function_[id].op == ByteOp::Phi ? block.phis : block.nodes, id);
    isDropped_[id] = 1;
  }

  ByteFunction& function_;
  const MemoryOrder& memory_;
  double bytePrice_;
  std::vector<Contents> atEnd_;
  std::vector<std::vector<Read>> reads_; ///< Of each value, in order within a block.
  std::vector<char> isDropped_;
};

} // namespace

void reloadFromMemory(ByteFunction& function, const MemoryOrder& memory, double bytePrice) {
  Reloader(function, memory, bytePrice).run();
}

} // namespace brisk::codegen
