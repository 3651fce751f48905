#include "backend/output/saving_routines.h"

namespace brisk::codegen {

std::set<unsigned> savedCounts(const Program& program) {
  std::set<unsigned> counts;
  for (const Function* function : program.plan.calleesFirst())
    counts.insert(program.layouts[function].savedInFrame());
  counts.erase(0);
  return counts;
}

void writeSavingRoutines(Listing& listing, const Program& program) {
  const std::set<unsigned> counts = savedCounts(program);
  if (counts.empty())
    return;
  const auto writeEntryPoints = [&](auto labelFor, std::initializer_list<std::string_view> code) {
    listing.line("");
    for (const unsigned count : counts) {
      listing.line("{}:", labelFor(count));
      listing.statements(code);
      listing.statement("ldy #{}", count);
      if (count != *counts.rbegin())
        listing.statement("bne :+");
    }
  };
  const std::string& pointer = program.target.stackPointer;
  listing.switchSegment("CODE");
  // With a call of `subysp`, this would take more of the hardware stack than cc65's `pushax` does.
  writeEntryPoints(saveLabel, {"pha", "tya"});
  if (counts.size() > 1)
    listing.line(":");
  listing.statements(
      {"eor #$FF", "sec", "adc " + pointer, "sta " + pointer, "bcs :+", "dec " + pointer + "+1"});
  listing.statements(
      {":", "lda a:sreg-1,y", "dey", "sta " + listing.onCStack(), "bne :-", "pla", "rts"});
  writeEntryPoints(restoreLabel, {"pha", "tya", "pha"});
  listing.statements({":", "dey", "lda " + listing.onCStack(), "sta a:sreg,y", "tya", "bne :-",
                      "pla", "tay", "pla", "jmp addysp"});
}

} // namespace brisk::codegen
