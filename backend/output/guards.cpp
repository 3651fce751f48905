#include "backend/output/guards.h"

#include "backend/conventions.h"
#include "backend/output/deep_recursion.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

constexpr unsigned longestRun = 255;

bool regionCallsOut(const Program& program) {
  return std::ranges::any_of(program.frames, [](const Frame& frame) {
    return frame.region == Region::Reentrant &&
           std::ranges::any_of(frame.calls, &CallSite::mayRunForeignCode);
  });
}

} // namespace

Guards::Guards(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
               unsigned overlaySize)
    : listing_(listing), program_(program), zeroPage_(zeroPage), framesSize_(overlaySize),
      stashes_(listing, program.plan.callsUnseenCode() && regionCallsOut(program)),
      movesStack_(!program.target.isWholeProgram && regionCallsOut(program)) {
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
  const bool borrows = zeroPage_.scratchUsers.contains(&frame) && !scratch_.empty();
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
  listing_.line("\n; Stashes the region under the Y bytes of arguments on the C stack, and enters "
                "again.\n.proc reentrant_save");
  if (!movesStack_)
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
    stashes_.push(run.start, run.size);
  if (movesStack_) {
    listing_.statements({"; With little of the hardware stack left, stashes half of it too.", "tsx",
                         "txa", "sec", "adc $0101,x", "tax",
                         fmt::format("cpx #${:02X}", leastStackRoom), "ror " + roomFlag(),
                         "bmi @saved"});
    stashes_.pushHalfPage("$0108");
  }
  listing_.statements({"@saved:", "pla", "tax", "beq @done", "@drop:", "pla", "jsr pusha", "dex",
                       "bne @drop", "@done:"});
  if (movesStack_)
    listing_.statements({"bit " + roomFlag(), "bmi @stay", "; Goes on from 128 bytes higher up.",
                         "tsx", "ldy #7", ":", "lda $0101,x", "sta $0181,x", "inx", "dey", "bne :-",
                         "txa", "clc", "adc #128-7", "tax", "txs", "@stay:"});
  listing_.statements({"pla", "tay", "pla", "tax", "pla", "jmp reentrant_leave"});
  listing_.line(".endproc");
}

void Guards::writeRestore() {
  listing_.statements({"\nreentrant_restore:", "sec", "ror reentrant_busy"});
  if (movesStack_) {
    listing_.statements({"bit " + roomFlag(), "bmi @stayed",
                         "; Carries A and X down again, and fills in above them.", "tay", "txa",
                         "pha", "tsx", "txa", "eor #$80", "tax", "pla", "inx", "txs", "pha", "tya",
                         "pha"});
    stashes_.popHalfPage("$0101");
    listing_.statements({"pla", "tay", "pla", "tax", "tya", "@stayed:"});
  }
  listing_.statement("pha");
  for (const Run& run : runs() | std::views::reverse)
    stashes_.pop(run.start, run.size);
  listing_.statements({"pla", "rts"});
}

} // namespace brisk::codegen
