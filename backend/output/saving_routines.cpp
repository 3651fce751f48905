#include "backend/output/saving_routines.h"

#include <ranges>

namespace brisk::codegen {

std::map<unsigned, std::set<unsigned>> savedCounts(const Program& program) {
  std::map<unsigned, std::set<unsigned>> counts;
  for (const Function* function : program.plan.calleesFirst())
    for (const auto [area, count] : std::views::enumerate(program.layouts[function].saved))
      if (count != 0)
        counts[area].insert(count);
  return counts;
}

void writeSavingRoutines(Listing& listing, const Program& program) {
  for (const auto& [area, counts] : savedCounts(program)) {
    const std::string start =
        area == 0 ? "a:sreg"
                  : withOffset(std::string(overlayLabels[std::to_underlying(Region::Stacked)]),
                               static_cast<int>((area - 1) * savedAreaSize));
    const auto writeEntryPoints = [&](auto labelFor, std::initializer_list<std::string_view> code) {
      listing.line("");
      for (const unsigned count : counts) {
        listing.line("{}:", labelFor(area, count));
        listing.statements(code);
        listing.statement("ldy #{}", count);
        if (count != *counts.rbegin())
          listing.statement("bne :+");
      }
    };
    listing.switchSegment("CODE");
    // One byte needs no loop.
    if (*counts.rbegin() == 1) {
      listing.line("\n{}:", saveLabel(area, 1));
      listing.statements({"pha", "jsr subysp", "ldy #0", "lda " + start,
                          "sta " + listing.onCStack(), "pla", "rts"});
      listing.line("\n{}:", restoreLabel(area, 1));
      listing.statements({"pha", "tya", "pha", "ldy #0", "lda " + listing.onCStack(),
                          "sta " + start, "pla", "tay", "pla", "jmp addysp"});
      continue;
    }
    writeEntryPoints(saveLabel, {"pha", "jsr subysp"});
    listing.statements(
        {":", "lda " + start + "-1,y", "dey", "sta " + listing.onCStack(), "bne :-", "pla", "rts"});
    writeEntryPoints(restoreLabel, {"pha", "tya", "pha"});
    listing.statements({":", "dey", "lda " + listing.onCStack(), "sta " + start + ",y", "tya",
                        "bne :-", "pla", "tay", "pla", "jmp addysp"});
  }
}

} // namespace brisk::codegen
