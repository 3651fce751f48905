#include "backend/homes/frame.h"

namespace brisk::codegen {

namespace {

void addHomes(Frame& frame, const ByteFunction& function, const Liveness& liveness,
              const CompiledFunction& compiled, const Symbols& symbols) {
  std::map<SymbolId, Slot> slots;
  const auto touch = [&](SymbolOffset location, bool isInterface) {
    if (symbols.is(location, SymbolKind::Home) && symbols[location.symbol].frame == frame.index)
      slots[location.symbol] = {location.symbol, {}, isInterface};
  };
  for (const MachineBlock& block : compiled.code.blocks)
    for (const MachineInstruction& instruction : block.code)
      touch(instruction.operand, false);
  for (const Place& place : compiled.interface.arguments)
    touch(place.location, true);

  for (const NodeId id : liveness.nodes())
    if (const auto& home = function[id].home; home && slots.contains(home->symbol))
      slots[home->symbol].range.merge(liveness.rangeOf(id).opaque());
  for (auto& [symbol, slot] : slots)
    frame.slots.push_back(std::move(slot));
}

/// The address of an indirect call is needed from its store until the call.
void addVector(Frame& frame, const ByteFunction& function, const Liveness& liveness,
               const MachineFunction& code) {
  Slot slot{code.vector};
  std::optional<unsigned> start;
  for (const NodeId id : liveness.nodes()) {
    const Node& node = function[id];
    if (node.home && node.home->symbol == code.vector)
      slot.range.merge(liveness.rangeOf(id).opaque());
    if (node.location.symbol == code.vector && !start)
      start = liveness.positionOf(id);
    if (node.location.symbol == code.trampoline) {
      LiveRange range;
      range.append({std::exchange(start, {}).value(), liveness.positionOf(id) + 1});
      slot.range.merge(range);
    }
  }
  frame.slots.push_back(std::move(slot));
}

/// Arguments are in use from their store to the call, results from the call to their load, and
/// either for as long as a value lives there.
void addTransfers(Frame& frame, const ByteFunction& function, const Liveness& liveness,
                  const Symbols& symbols) {
  const auto isElsewhere = [&](SymbolOffset location) {
    return (symbols.is(location, SymbolKind::Home) || symbols.is(location, SymbolKind::Transfer)) &&
           symbols[location.symbol].frame != frame.index;
  };
  const auto occupy = [&](SymbolOffset location, unsigned start, unsigned end) {
    LiveRange range;
    range.append({start, end});
    frame.transfers[symbols[location.symbol].frame].merge(range);
  };
  unsigned lastCall = 0;
  std::vector<NodeId> stores;
  for (const NodeId id : liveness.nodes()) {
    const Node& node = function[id];
    const unsigned position = liveness.positionOf(id);
    if (node.home && isElsewhere(*node.home))
      frame.transfers[symbols[node.home->symbol].frame].merge(liveness.rangeOf(id).opaque());
    if (node.op == ByteOp::Load && isElsewhere(node.location))
      occupy(node.location, lastCall, position + 1);
    if (node.op == ByteOp::Store && isElsewhere(node.location))
      stores.push_back(id);
    if (node.site != noNode || node.isTerminator())
      for (const NodeId store : std::exchange(stores, {}))
        occupy(function[store].location, liveness.positionOf(store), position + 1);
    if (node.site != noNode)
      lastCall = frame.calls[node.site].position = position;
  }
}

} // namespace

void describeFrame(Frame& frame, const ByteFunction& function, const Liveness& liveness,
                   const CompiledFunction& compiled, const Symbols& symbols) {
  addHomes(frame, function, liveness, compiled, symbols);
  if (compiled.code.vector != SymbolId::None)
    addVector(frame, function, liveness, compiled.code);
  addTransfers(frame, function, liveness, symbols);
}

} // namespace brisk::codegen
