#include "backend/homes/memory_order.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

bool isFromSymbol(const Node& access) {
  return access.addressing == Addressing::Direct || access.addressing == Addressing::Indexed;
}

/// Whether `access` goes through the variable that `other` names.
bool goesThrough(const Node& access, const Node& other) {
  return access.addressing == Addressing::Through && other.addressing == Addressing::Direct &&
         access.location.symbol == other.location.symbol;
}

/// An index as a value, or zero, plus a constant.
std::pair<NodeId, unsigned> splitIndex(const ByteFunction& function, NodeId index) {
  if (isNumber(index))
    return {0, index};
  const Node& sum = function[index];
  if (sum.op == ByteOp::Add && isNumber(sum.operands[1]) && sum.operands[2] == 0)
    return {sum.operands[0], sum.operands[1]};
  return {index, 0};
}

} // namespace

bool MemoryOrder::mayTouch(const Node& node, const Node& access, bool isSameRun) const {
  if (node.op == ByteOp::Call)
    return callMayTouch(node, access, true);
  return node.isAccess() && (goesThrough(node, access) || mayOverlap(node, access, isSameRun));
}

bool MemoryOrder::mayWrite(const Node& node, const Node& access, bool isSameRun) const {
  if (node.op == ByteOp::Call)
    return callMayTouch(node, access, false);
  if (node.writesBack)
    return mayOverlap(function_[node.operands[0]], access, isSameRun);
  return node.op == ByteOp::Store &&
         (goesThrough(access, node) || mayOverlap(node, access, isSameRun));
}

bool MemoryOrder::mustKeepOrder(const Node& a, const Node& b) const {
  return (a.isShared && b.isShared) || (a.op == ByteOp::Store && goesThrough(b, a)) ||
         (b.op == ByteOp::Store && goesThrough(a, b)) ||
         ((a.op == ByteOp::Store || b.op == ByteOp::Store) && mayOverlap(a, b, true));
}

bool MemoryOrder::haveSameAddress(const Node& a, const Node& b) {
  return a.addressing == b.addressing && a.location == b.location &&
         std::ranges::equal(a.address(), b.address());
}

bool MemoryOrder::mayOverlap(const Node& a, const Node& b, bool isSameRun) const {
  if (isFromSymbol(a) && isFromSymbol(b)) {
    const bool areDirect = a.addressing == Addressing::Direct && b.addressing == Addressing::Direct;
    if (a.location.symbol == b.location.symbol) {
      if (areDirect || (isSameRun && std::ranges::equal(a.address(), b.address())))
        return a.location == b.location;
    } else if (!a.isProgramAccess && !b.isProgramAccess) {
      // The frames of different callees may overlay each other, and cc65's scratch bytes.
      const Symbol& left = program_.symbols[a.location.symbol];
      const Symbol& right = program_.symbols[b.location.symbol];
      return left.frame != right.frame && left.kind != SymbolKind::Library &&
             right.kind != SymbolKind::Library;
    } else if (!a.isShared || !b.isShared) {
      return false;
    }
  } else if (isSameRun && a.addressing == b.addressing && a.location == b.location &&
             !program_.symbols.is(a.location, SymbolKind::Global) &&
             std::ranges::equal(a.address().subspan(1), b.address().subspan(1))) {
    const auto left = splitIndex(function_, a.address()[0]);
    const auto right = splitIndex(function_, b.address()[0]);
    if (left.first == right.first)
      return left.second == right.second;
  }
  if (!a.isProgramAccess || !b.isProgramAccess)
    return !isFromSymbol(a) && !isFromSymbol(b);
  const bool isEitherFixed =
      a.addressing == Addressing::Direct || b.addressing == Addressing::Direct;
  if (!isSameRun && !isEitherFixed)
    return program_.facts.mayShareObject(a.origin->pointer(), b.origin->pointer());
  return aliases_.mayOverlap(*a.origin, *b.origin);
}

bool MemoryOrder::callMayTouch(const Node& call, const Node& access, bool countsReads) const {
  // cc65's stack routines leave frames alone.
  if (!access.isProgramAccess)
    return call.site != noNode || access.location.symbol == SymbolId::None ||
           program_.symbols[access.location.symbol].frame == noNode;
  if (call.site == noNode)
    return access.addressing == Addressing::Through;
  return aliases_.mayWrite(*call.origin, *access.origin) ||
         (countsReads && aliases_.mayRead(*call.origin, *access.origin));
}

} // namespace brisk::codegen
