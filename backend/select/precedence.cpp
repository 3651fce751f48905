#include "backend/select/precedence.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// A value may be stored at its home at any time from its definition on, so defining it counts as
/// a write there, and using it as a read.
struct Touch {
  SymbolOffset place;
  bool writes;
  bool isHome;
};

struct Footprint {
  const Node* node;
  std::vector<const Node*> accesses;
  std::vector<Touch> touches;
};

class Precedence {
public:
  Precedence(const ByteFunction& function, const Program& program, const MemoryOrder& memory)
      : function_(function), program_(program), memory_(memory) {}

  [[nodiscard]] Footprint footprintOf(std::span<const NodeId> nodes) const {
    Footprint footprint{&function_[nodes[0]]};
    for (const NodeId id : nodes)
      if (const auto& home = function_[id].home)
        footprint.touches.push_back({*home, true, true});
    function_.forEachInput(nodes[0], [&](NodeId input) {
      footprint.touches.push_back({function_[input].home.value(), false, true});
    });
    addAccesses(footprint, *footprint.node);
    return footprint;
  }

  [[nodiscard]] bool mustKeepOrder(const Footprint& a, const Footprint& b) const {
    return isFixed(*a.node) || isFixed(*b.node) || disturbs(a, b) || disturbs(b, a);
  }

private:
  static bool isFixed(const Node& node) { return node.op >= ByteOp::Restore; }
  static bool writes(const Footprint& footprint) {
    return footprint.node->op == ByteOp::Store || footprint.node->writesBack;
  }

  void addAccesses(Footprint& footprint, const Node& node) const {
    if (node.isAccess()) {
      footprint.accesses.push_back(&node);
      if (node.addressing == Addressing::Direct)
        footprint.touches.push_back({node.location, writes(footprint), false});
    }
    for (const NodeId operand : node.operands)
      if (function_[operand].isFolded)
        addAccesses(footprint, function_[operand]);
  }

  [[nodiscard]] bool disturbs(const Footprint& a, const Footprint& b) const {
    for (const Node* access : b.accesses)
      if (memory_.mayWrite(*a.node, *access, true) ||
          (access->isShared && std::ranges::any_of(a.accesses, &Node::isShared)))
        return true;
    return std::ranges::any_of(a.touches, [&](const Touch& home) {
      const auto meets = [&](const Touch& other) {
        return (home.writes || other.writes) && mayCoincide(home.place, other.place);
      };
      const auto reaches = [&](const Node* access) {
        return (home.writes || writes(b)) && mayReach(*access, home.place);
      };
      return home.isHome &&
             (std::ranges::any_of(b.touches, meets) || std::ranges::any_of(b.accesses, reaches));
    });
  }

  /// The frames of different callees may overlay each other, and cc65's scratch bytes.
  [[nodiscard]] bool mayCoincide(SymbolOffset a, SymbolOffset b) const {
    const auto frameOf = [&](SymbolOffset place) { return program_.symbols[place.symbol].frame; };
    const auto isTransfer = [&](SymbolOffset place) {
      return program_.symbols.is(place, SymbolKind::Transfer) ||
             (program_.symbols.is(place, SymbolKind::Home) && frameOf(place) != function_.frame);
    };
    return a == b || (isTransfer(a) && isTransfer(b) && frameOf(a) != frameOf(b));
  }

  /// Only a home inside one of the program's objects can be reached by an address.
  [[nodiscard]] bool mayReach(const Node& access, SymbolOffset home) const {
    const Symbol& symbol = program_.symbols[home.symbol];
    if (access.addressing == Addressing::Direct || symbol.kind == SymbolKind::Home ||
        symbol.kind == SymbolKind::Transfer)
      return false;
    if (access.location.symbol == home.symbol)
      return true;
    return symbol.global == nullptr || !access.isProgramAccess ||
           program_.facts.mayShareObject(access.origin->pointer(), symbol.global);
  }

  const ByteFunction& function_;
  const Program& program_;
  const MemoryOrder& memory_;
};

} // namespace

std::vector<Operation> operationsOf(const ByteFunction& function, const ByteBlock& block,
                                    const Program& program, const MemoryOrder& memory) {
  const Precedence precedence(function, program, memory);
  std::vector<Operation> operations;
  std::vector<Footprint> footprints;
  for (auto first = block.nodes.begin(); first != block.nodes.end();) {
    const auto end = std::find_if(first + 1, block.nodes.end(),
                                  [&](NodeId id) { return !function[id].isAttached(); });
    Operation& operation = operations.emplace_back(Operation{{first, end}});
    Footprint footprint = precedence.footprintOf(operation.nodes);
    for (unsigned back = 0; back < std::min<std::size_t>(orderWindow, footprints.size()); ++back)
      if (precedence.mustKeepOrder(footprints.rbegin()[back], footprint))
        operation.follows |= 1U << back;
    footprints.push_back(std::move(footprint));
    first = end;
  }
  return operations;
}

} // namespace brisk::codegen
