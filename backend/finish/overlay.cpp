#include "backend/finish/overlay.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

/// Returns the offset just past the frame.
unsigned placeFrame(const Frame& frame, unsigned base, const Symbols& symbols,
                    const ZeroPagePlan& zeroPage, Overlay& overlay) {
  struct Cell {
    unsigned offset;
    LiveRange range;
  };
  std::vector<Cell> cells; // The single bytes, which homes can share.
  unsigned top = base;
  for (const Slot& slot : frame.slots) {
    if (zeroPage.addresses.contains(slot.symbol))
      continue;
    const Symbol& symbol = symbols[slot.symbol];
    const auto cell = std::ranges::find_if(cells, [&](const Cell& candidate) {
      return symbol.kind == SymbolKind::Home && !candidate.range.conflictsWith(slot.range);
    });
    if (cell != cells.end()) {
      overlay.offsets[slot.symbol] = cell->offset;
      cell->range.merge(slot.range);
      continue;
    }
    overlay.offsets[slot.symbol] = top;
    if (symbol.kind == SymbolKind::Home)
      cells.push_back({top, slot.range});
    top += symbol.size;
  }
  return top;
}

} // namespace

Overlay overlayFrames(const Program& program, const ZeroPagePlan& zeroPage) {
  Graph calls(program.frames.size());
  for (const Frame& frame : program.frames)
    for (const CallSite& call : frame.calls)
      for (const Frame* callee : call.entered)
        calls[frame.index].push_back(callee->index);

  Overlay overlay;
  // By frame: the end of it, and of all that it calls in its region.
  std::vector<unsigned> tops(program.frames.size());
  for (const std::vector<unsigned>& component : stronglyConnectedComponents(calls)) {
    const bool isBare = std::ranges::any_of(
        component, [&](unsigned member) { return program.frames[member].region == Region::Bare; });
    unsigned top = isBare ? overlay.sizes[std::to_underlying(Region::Bare)] : 0;
    for (const unsigned member : component)
      for (const unsigned callee : calls[member])
        if (program.frames[callee].region == program.frames[member].region)
          top = std::max(top, tops[callee]);
    for (const unsigned member : component)
      top = placeFrame(program.frames[member], top, program.symbols, zeroPage, overlay);
    for (const unsigned member : component) {
      tops[member] = top;
      unsigned& size = overlay.sizes[std::to_underlying(program.frames[member].region)];
      size = std::max(size, top);
    }
  }
  return overlay;
}

} // namespace brisk::codegen
