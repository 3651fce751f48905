#include "backend/output/memory.h"

#include <ranges>

namespace brisk::codegen {

void writeMemory(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
                 const Overlay& overlay) {
  if (zeroPage.segmentSize != 0) {
    listing.switchSegment(program.target.zeroPageSegment, true);
    listing.line("{}: .res {}", zeroPageLabel, zeroPage.segmentSize);
  }
  const auto reserve = [&](std::string_view label, unsigned size) {
    listing.switchSegment("BSS");
    listing.line("{}: .res {}", label, size);
  };
  for (const auto [label, size] : std::views::zip(overlayLabels, overlay.sizes))
    if (size != 0)
      reserve(label, size);
  for (const SymbolId page : program.shadowPages)
    reserve(listing.nameOf(page), program.symbols[page].size);

  if (program.pagedSize != 0) {
    reserve("paged_room", program.pagedSize + pageSize - 1);
    listing.line("paged = .loword((paged_room+$FF) & $FF00)");
    for (const SymbolId id : program.symbols.all())
      if (const auto offset = program.symbols[id].pageOffset)
        listing.line("{} := paged+{}", listing.nameOf(id), *offset);
  }

  listing.line("");
  for (const auto& [symbol, byte] : zeroPage.addresses)
    listing.line("{} := {}", listing.nameOf(symbol), Listing::spell(byte));
  for (const auto& [symbol, offset] : overlay.offsets) {
    const Region region = program.frames[program.symbols[symbol].frame].region;
    listing.line("{} := {}+{}", listing.nameOf(symbol), overlayLabels[std::to_underlying(region)],
                 offset);
  }
}

void writeFirstValues(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage) {
  std::map<unsigned, std::vector<SymbolOffset>> byValue;
  for (const SymbolId id : zeroPage.variables) {
    const Symbol& symbol = program.symbols[id];
    const Variable& variable = *symbol.global->as<Variable>();
    constexpr unsigned shortestLoop = 5;
    if (isBlank(variable) && symbol.size >= shortestLoop) {
      listing.statement("lda #$00");
      listing.statement("ldx #{}", symbol.size);
      listing.line(":       dex");
      listing.statement("sta {},x", listing.nameOf(id));
      listing.statement("bne :-");
      continue;
    }
    for (int offset = 0; offset < static_cast<int>(symbol.size); ++offset)
      byValue[variable.byteAt(offset)].push_back({id, offset});
  }
  for (const auto& [value, locations] : byValue) {
    listing.statement("lda #${:02X}", value);
    for (const SymbolOffset location : locations)
      listing.statement("sta {}", listing.spell(location));
  }
}

} // namespace brisk::codegen
