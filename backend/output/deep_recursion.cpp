#include "backend/output/deep_recursion.h"

#include <ranges>

namespace brisk::codegen {

namespace {

/// What must be left for the calls between two checks, for the library and for interrupts.
constexpr unsigned leastRoom = 0x40;
/// The stack pointer after room has been made.
constexpr unsigned roomMade = 0x60;

} // namespace

void writeDeepEntry(Listing& listing, const std::string& label) {
  listing.statements({"\ndeep" + label + ":", "jsr stack_save", "jmp roomy" + label});
}

void writeDepthCare(Listing& listing, const FunctionPlan& plan, const std::string& label) {
  if (plan.depthCare == DepthCare::Stops)
    listing.statement("{}", overflowCheck);
  if (plan.depthCare == DepthCare::MakesRoom)
    listing.statements({"tsx", fmt::format("cpx #${:02X}", plan.setsJump ? roomMade : leastRoom),
                        "bcc deep" + label, "::roomy" + label + " := *"});
}

void writeOverflowCheck(Listing& listing) {
  listing.switchSegment("CODE");
  listing.statements({"\nstack_check:", "pha", "txa", "tsx", "cpx #$08", "bcs :+", "brk", ":",
                      "tax", "pla", "rts"});
}

void writeStackRoutines(Listing& listing, const Program& program) {
  std::vector<std::string> pages{"$0100"};
  for (const SymbolId page : program.shadowPages)
    pages.push_back(listing.nameOf(page));
  const std::string atEnd = fmt::format("cpx #${:02X}", roomMade);
  // Both routines have two bytes of their own on top of those that move.
  const auto findStart = [&] { listing.statements({"tsx", "inx", "inx"}); };
  const auto copy = [&](const std::string& from, const std::string& to) {
    findStart();
    listing.statements({"ldy #0", ":", "inx", "lda " + from, "sta " + to, "iny", atEnd, "bne :-"});
  };

  listing.switchSegment("CODE");
  listing.line("\n; Returns with stack_restore as the next return address.\nstack_save:");
  for (const std::string& page : pages) {
    findStart();
    listing.statements(
        {"txa", "eor #$FF", "sec", fmt::format("adc #${:02X}", roomMade), "tay", "jsr subysp"});
    copy(page + ",x", listing.onCStack());
  }
  findStart();
  listing.statements({"txa", "jsr pusha", "pla", "tay", "pla",
                      fmt::format("ldx #${:02X}", roomMade - 2), "txs", "pha", "tya", "pha"});
  for (const auto& [half, address] : {std::pair('>', roomMade), {'<', roomMade - 1}})
    listing.statements(
        {fmt::format("lda #{}(stack_restore-1)", half), fmt::format("sta $01{:02X}", address)});
  listing.statement("rts");

  listing.line("\n; Keeps A and Y, which hold results.\nstack_restore:");
  listing.statements(
      {"pha", "tya", "pha", "jsr popa", "tax", "pla", "tay", "pla", "txs", "pha", "tya", "pha"});
  for (const std::string& page : std::views::reverse(pages)) {
    copy(listing.onCStack(), page + ",x");
    listing.statement("jsr addysp");
  }
  listing.statements({"pla", "tay", "pla", "rts"});
}

} // namespace brisk::codegen
