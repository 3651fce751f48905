#include "backend/output/deep_recursion.h"

#include "backend/output/stash.h"

#include <ranges>

namespace brisk::codegen {

void writeDeepEntry(Listing& listing, const std::string& label) {
  listing.statements(
      {"\ndeep" + label + ":", "jsr stack_save", "txs", "jsr " + label, "jmp stack_restore"});
}

void writeDepthCheck(Listing& listing, const std::string& label) {
  listing.statements({"tsx", fmt::format("cpx #${:02X}", leastStackRoom), "bcc deep" + label});
}

void writeOverflowCheck(Listing& listing) {
  listing.switchSegment("CODE");
  listing.statements({"\nstack_check:", "pha", "txa", "tsx", "cpx #$08", "bcs :+", "brk", ":",
                      "tax", "pla", "rts"});
}

void writeStackRoutines(Listing& listing, const Program& program) {
  // Both routines have two bytes of their own on top of those that move.
  std::vector<std::string> pages{"$0100+3"};
  for (const SymbolId page : program.shadowPages)
    pages.push_back(listing.nameOf(page) + "+3");
  Stashes stashes(listing, program.plan.callsUnseenCode());

  listing.switchSegment("CODE");
  listing.line("\n; Leaves the stack pointer to go on with in X.\nstack_save:");
  for (const std::string& page : pages) {
    listing.statement("tsx");
    stashes.pushHalfPage(page);
  }
  listing.statements({"inx", "inx", "rts"});

  listing.line("\n; Keeps A and Y, which hold results.\nstack_restore:");
  listing.statements(
      {"pha", "tsx", "txa", "sec", "sbc #128-1", "tax", "pla", "txs", "pha", "tya", "pha"});
  for (const std::string& page : std::views::reverse(pages)) {
    listing.statement("tsx");
    stashes.popHalfPage(page);
  }
  listing.statements({"pla", "tay", "pla", "rts"});
}

} // namespace brisk::codegen
