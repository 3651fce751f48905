#include "backend/output/deep_recursion.h"

#include <ranges>

namespace brisk::codegen {

namespace {

/// What is left for the calls between two checks, for the library and for interrupts.
constexpr unsigned leastRoom = 0x40;
constexpr unsigned lastRoom = 0x08;
constexpr unsigned movedSize = 128;

/// Copies the bytes above the two that the routine itself has pushed.
void writeCopy(Listing& listing, const std::string& from, const std::string& to) {
  listing.statement("tsx");
  listing.statement("ldy #{}", movedSize - 1);
  listing.line(":       lda {}", from);
  listing.statement("sta {}", to);
  listing.statements({"inx", "dey", "bpl :-"});
}

} // namespace

void writeDeepEntry(Listing& listing, const Program& program, const std::string& label) {
  listing.line("\ndeep{}:", label);
  if (program.facts.hasJumpTargets())
    listing.statements({"brk", "nop", "jmp deep" + label});
  else
    listing.statements({"jsr stack_save", "txs", "jsr " + label, "jmp stack_restore"});
}

void writeDepthCheck(Listing& listing, const Program& program, const std::string& label) {
  listing.statement("tsx");
  listing.statement("cpx #${:02X}", program.facts.hasJumpTargets() ? lastRoom : leastRoom);
  listing.statement("bcc deep{}", label);
}

void writeStackRoutines(Listing& listing, const Program& program) {
  std::vector<std::string> pages{"$0100+3,x"};
  for (const SymbolId page : program.shadowPages)
    pages.push_back(listing.nameOf(page) + "+3,x");
  const std::string onCStack = fmt::format("({}),y", program.target.stackPointer);

  listing.switchSegment("CODE");
  listing.line("\n; Leaves the stack pointer to go on with in X.\nstack_save:");
  for (const std::string& page : pages) {
    listing.statement("ldy #{}", movedSize);
    listing.statement("jsr subysp");
    writeCopy(listing, page, onCStack);
  }
  listing.statements({"inx", "inx", "rts"});

  listing.line("\n; Keeps A and Y, which hold results.\nstack_restore:");
  listing.statements({"pha", "tsx", "txa", "sec"});
  listing.statement("sbc #{}", movedSize - 1);
  listing.statements({"tax", "pla", "txs", "pha", "tya", "pha"});
  for (const auto& page : std::views::reverse(pages)) {
    writeCopy(listing, onCStack, page);
    listing.statement("ldy #{}", movedSize);
    listing.statement("jsr addysp");
  }
  listing.statements({"pla", "tay", "pla", "rts"});
}

} // namespace brisk::codegen
