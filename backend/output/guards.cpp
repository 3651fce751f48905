#include "backend/output/guards.h"

#include "backend/conventions.h"
#include "backend/output/deep_recursion.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

constexpr unsigned longestRun = 255;

} // namespace

Guards::Guards(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
               unsigned overlaySize)
    : listing_(listing), program_(program), zeroPage_(zeroPage), framesSize_(overlaySize) {
  for (const ZeroPageByte byte : zeroPage.reentrantBytes)
    (byte.source == ZeroPageByte::Scratch ? scratch_ : lasting_).push_back(byte);
}

std::string Guards::regionByte(std::size_t offset) const {
  return fmt::format("{}+{}", overlayLabels[std::to_underlying(Region::Reentrant)], offset);
}

std::vector<Guards::Run> Guards::runs() const {
  const auto areAdjacent = [](ZeroPageByte first, ZeroPageByte second) {
    return first.source == second.source && first.offset + 1 == second.offset;
  };
  std::vector<Run> runs;
  for (const auto bytes : lasting_ | std::views::chunk_by(areAdjacent))
    runs.push_back({Listing::spell(bytes.front()), static_cast<unsigned>(bytes.size())});
  for (unsigned start = 0; start < regionSize(); start += longestRun)
    runs.push_back({regionByte(start), std::min(regionSize() - start, longestRun)});
  return runs;
}

void Guards::writeEntry(const Function& function, const std::string& body) {
  const Frame& frame = *program_.functions[&function].frame;
  if (frame.slots.empty() && frame.calls.empty())
    return;
  const Type type = function.valueType();
  const bool borrows = zeroPage_.scratchReached[frame.index] != 0 && !scratch_.empty();
  const std::string enter = borrows ? "jsr reentrant_borrow" : "jsr reentrant_enter";
  // A variadic function is given the size of its arguments in Y, and nothing in A.
  if (type.isVariadic())
    listing_.statements({"tya", enter, "tay"});
  else
    listing_.statements({fmt::format("ldy #{}", stackedArgumentSize(type)), enter});
  listing_.statement("jsr {}", body);
  // Scratch bytes that carry the result must not be put back.
  const auto first = std::ranges::find_if(
      scratch_, [&](ZeroPageByte byte) { return byte.offset + 2 >= byteCount(type.result()); });
  if (borrows && first != scratch_.end())
    listing_.statement("jmp reentrant_repay_{}", first->offset);
  else
    listing_.statement("jmp reentrant_leave");
}

void Guards::writeRoutines() {
  listing_.switchSegment("BSS");
  listing_.line("reentrant_busy: .res 1");
  listing_.switchSegment("CODE");
  writeLoan();
  listing_.statements({"reentrant_leave:", "lsr reentrant_busy", "rts"});
  writeEnter("reentrant_enter");
  listing_.statement("rts");
  writeSave();
  writeRestore();
}

void Guards::writeEnter(std::string_view label) {
  listing_.line("\n{}:", label);
  listing_.statements(
      {"bit reentrant_busy", "bpl :+", "jmp reentrant_save", ":", "sec", "ror reentrant_busy"});
}

void Guards::writeLoan() {
  if (scratch_.empty())
    return;
  writeEnter("reentrant_borrow");
  for (const auto [index, byte] : std::views::enumerate(scratch_))
    listing_.statements({"ldy " + Listing::spell(byte), "sty " + regionByte(framesSize_ + index)});
  listing_.statement("rts");
  for (const auto [index, byte] : std::views::enumerate(scratch_))
    listing_.statements({fmt::format("reentrant_repay_{}:", byte.offset),
                         "ldy " + regionByte(framesSize_ + index), "sty " + Listing::spell(byte)});
}

void Guards::writeSave() {
  listing_.line("\n; Saves the region under the Y bytes of arguments on the C stack, and enters "
                "again.\n.proc reentrant_save");
  listing_.statement("{}", overflowCheck);
  listing_.statements({"pha", "pha", "pha", "txa", "pha", "tya", "pha", "tsx"});
  listing_.statements({"; Returns to the jsr that came here, and from there to the restore.",
                       "lda $0106,x", "sec", "sbc #3", "sta $0104,x", "lda $0107,x", "sbc #0",
                       "sta $0105,x", "lda #<(reentrant_restore-1)", "sta $0106,x",
                       "lda #>(reentrant_restore-1)", "sta $0107,x"});
  listing_.statements({"; The arguments wait on the hardware stack.", "tya", "tax", "beq @lifted",
                       "ldy #0", "@lift:", "lda " + listing_.onCStack(), "pha", "iny", "dex",
                       "bne @lift", "@lifted:", "tya", "pha", "jsr addysp"});
  for (const Run& run : runs())
    listing_.statements({fmt::format("ldy #{}", run.size), "jsr subysp",
                         fmt::format("ldy #{}", run.size), ":", "dey", "lda a:" + run.start + ",y",
                         "sta " + listing_.onCStack(), "tya", "bne :-"});
  listing_.statements(
      {"pla", "tax", "beq @done", "@drop:", "pla", "jsr pusha", "dex", "bne @drop", "@done:"});
  listing_.statements({"pla", "tay", "pla", "tax", "pla", "jmp reentrant_leave"});
  listing_.line(".endproc");
}

void Guards::writeRestore() {
  listing_.statements({"\nreentrant_restore:", "sec", "ror reentrant_busy"});
  listing_.statement("pha");
  for (const Run& run : runs() | std::views::reverse)
    listing_.statements({"ldy #0", ":", "lda " + listing_.onCStack(), "sta a:" + run.start + ",y",
                         "iny", fmt::format("cpy #{}", run.size), "bne :-", "jsr addysp"});
  listing_.statements({"pla", "rts"});
}

} // namespace brisk::codegen
