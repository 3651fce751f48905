#include "backend/homes/webs.h"

#include <algorithm>
#include <numeric>

namespace brisk::codegen {

namespace {

class Webs {
public:
  Webs(ByteFunction& function, const Liveness& liveness, PointerThrift thrift)
      : function_(function), liveness_(liveness), thrift_(thrift), webs_(function.nodeCount()) {
    for (const NodeId id : liveness.nodes()) {
      webs_[id] = {id, liveness.rangeOf(id)};
      if (function[id].site != noNode)
        calls_.push_back(liveness.positionOf(id));
    }
    for (const NodeId id : liveness.nodes())
      constrain(id);
  }

  /// What saves the most goes first, since each merge can rule out later ones.
  void coalesce() {
    std::vector<std::pair<double, NodeId>> wishes;
    for (const NodeId id : liveness_.nodes()) {
      const Node& node = function_[id];
      if (node.op != ByteOp::Copy && !worksInPlace(node))
        continue;
      const Node& source = function_[node.operands[0]];
      if (source.isImmediate() || source.isFolded || source.home || node.home)
        continue;
      constexpr double inPlace = 0.6; // Work in place saves less than a whole copy.
      const double saving = node.op == ByteOp::Copy ? 1 : inPlace;
      wishes.emplace_back(saving * function_.blocks[node.block].frequency, id);
    }
    std::ranges::stable_sort(wishes, std::greater(), &std::pair<double, NodeId>::first);
    for (const auto& [saving, id] : wishes)
      tryToMerge(find(id), find(function_[id].operands[0]));
  }

  void giveHomes(Symbols& symbols, const Frame& frame) {
    std::vector<NodeId> needless(function_.nodeCount(), noNode);
    for (const NodeId id : liveness_.nodes()) {
      Node& node = function_[id];
      if (!node.hasValue() || node.home)
        continue;
      const Web& web = webs_[find(id)];
      const bool isPointer = web.partner != noNode;
      SymbolId& symbol = webs_[web.isHigh ? find(web.partner) : find(id)].symbol;
      if (symbol == SymbolId::None)
        symbol =
            symbols.add({SymbolKind::Home, {}, isPointer ? 2U : 1U, isPointer, {}, frame.index});
      if (symbols[symbol].name.empty())
        symbols[symbol].name = nameOf(node, isPointer);
      node.home = SymbolOffset{symbol, web.isHigh ? 1 : 0};
      if (node.op == ByteOp::Copy && function_[node.operands[0]].home == node.home)
        needless[id] = node.operands[0];
    }
    function_.replace(needless);
    // Folded nodes are in no block.
    for (NodeId id = 0; id < function_.nodeCount(); ++id)
      if (function_[id].isFolded)
        for (NodeId& operand : function_[id].operands)
          while (needless[operand] != noNode)
            operand = needless[operand];
  }

private:
  struct Web {
    NodeId parent = noNode;
    LiveRange range;
    NodeId partner = noNode; ///< The other byte of a pointer.
    bool isHigh = false;
    SymbolId symbol = SymbolId::None;
  };

  static std::string nameOf(const Node& node, bool isPointer) {
    if (node.named == nullptr || node.named->name().empty())
      return {};
    const unsigned bits = node.named->type().bits();
    if (isPointer || bits <= 8)
      return node.named->name();
    if (bits > 16)
      return node.named->name() + "_" + std::to_string(node.byteIndex);
    return node.named->name() + (node.byteIndex == 0 ? "_lo" : "_hi");
  }

  void constrain(NodeId id) {
    const Node& node = function_[id];
    if (node.isAccess() && node.addressing == Addressing::Indirect) {
      const NodeId low = node.address()[1];
      const NodeId high = node.address()[2];
      webs_[low].partner = high;
      webs_[high].partner = low;
      webs_[high].isHigh = true;
    }
    for (const NodeId operand : node.operands) {
      if (node.op == ByteOp::Phi)
        merge(find(id), find(operand));
      else if (function_[operand].isFolded)
        constrain(operand);
    }
  }

  NodeId find(NodeId id) {
    while (webs_[id].parent != id)
      id = webs_[id].parent = webs_[webs_[id].parent].parent;
    return id;
  }

  void tryToMerge(NodeId a, NodeId b) {
    if (a == b || webs_[a].range.conflictsWith(webs_[b].range))
      return;
    if (webs_[a].partner == noNode)
      std::swap(a, b);
    const Web& pointer = webs_[a];
    const Web& other = webs_[b];
    if (pointer.partner != noNode && thrift_ != PointerThrift::None &&
        (thrift_ >= PointerThrift::EachAccess || !other.range.spanned(calls_).empty()))
      return;
    if (other.partner != noNode) {
      const NodeId partnerOfA = find(pointer.partner);
      const NodeId partnerOfB = find(other.partner);
      if (pointer.isHigh != other.isHigh ||
          webs_[partnerOfA].range.conflictsWith(webs_[partnerOfB].range))
        return;
      merge(partnerOfA, partnerOfB);
    }
    merge(a, b);
  }

  void merge(NodeId a, NodeId b) {
    if (a == b)
      return;
    webs_[b].parent = a;
    LiveRange absorbed = std::move(webs_[b].range);
    if (absorbed.segments().size() > webs_[a].range.segments().size())
      std::swap(absorbed, webs_[a].range);
    webs_[a].range.merge(absorbed);
  }

  ByteFunction& function_;
  const Liveness& liveness_;
  PointerThrift thrift_;
  std::vector<Web> webs_;
  std::vector<unsigned> calls_; ///< Their positions.
};

} // namespace

void assignHomes(ByteFunction& function, const Liveness& liveness, Symbols& symbols,
                 const Frame& frame, PointerThrift thrift) {
  Webs webs(function, liveness, thrift);
  webs.coalesce();
  webs.giveHomes(symbols, frame);
}

} // namespace brisk::codegen
