#include "backend/output/guards.h"

#include "backend/conventions.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

constexpr std::string_view busyFlag = "reentrant_busy";
constexpr unsigned mostPerLoop = 128;

} // namespace

Guards::Guards(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
               unsigned overlaySize)
    : listing_(listing), program_(program), zeroPage_(zeroPage), framesSize_(overlaySize),
      movesStack_(!program.target.isWholeProgram && !program.plan.mayJump() &&
                  std::ranges::any_of(program.frames, [](const Frame& frame) {
                    return frame.region == Region::Reentrant &&
                           std::ranges::any_of(frame.calls, &CallSite::mayRunForeignCode);
                  })) {
  for (const ZeroPageByte byte : zeroPage.reentrantBytes)
    byte.source == ZeroPageByte::Scratch ? scratch_.push_back(byte)
                                         : lasting_.push_back(Listing::spell(byte));
}

std::string Guards::loanByte(std::size_t index) const {
  return fmt::format("{}+{}", overlayLabels[1], framesSize_ + index);
}

std::string Guards::roomFlag() const {
  return fmt::format("{}+{}", overlayLabels[1], regionSize() - 1);
}

void Guards::writeRun(const Function& function, const std::string& body) {
  const Type type = function.valueType();
  const bool borrows =
      !scratch_.empty() && zeroPage_.scratchUsers.contains(program_.functions[&function].frame);
  if (borrows && type.isVariadic())
    listing_.statements({"sty " + loanByte(scratch_.size()), "jsr reentrant_borrow",
                         "ldy " + loanByte(scratch_.size())});
  else if (borrows)
    listing_.statement("jsr reentrant_borrow");
  listing_.statement("jsr {}", body);
  // Scratch bytes that carry the result must not be put back.
  const auto first = std::ranges::find_if(
      scratch_, [&](ZeroPageByte byte) { return byte.offset + 2 >= byteCount(type.result()); });
  constexpr int codePerByte = 5;
  if (borrows && first != scratch_.end())
    listing_.statement("jsr reentrant_repay+{}", codePerByte * (first - scratch_.begin()));
}

void Guards::writeEntry(const Function& function, const std::string& body) {
  const Type type = function.valueType();
  listing_.statement("bit {}", busyFlag);
  listing_.statements({"bmi @busy", "sec"});
  listing_.statement("ror {}", busyFlag);
  writeRun(function, body);
  listing_.statement("lsr {}", busyFlag);
  listing_.statements({"rts", "@busy:"});
  if (!type.isVariadic()) {
    unsigned pushed = 0;
    for (const Type parameter :
         type.parameters().first(type.parameters().size() - (passesLastInRegisters(type) ? 1 : 0)))
      pushed += byteCount(parameter);
    listing_.statement("ldy #{}", pushed);
  }
  listing_.statement("jsr reentrant_save");
  writeRun(function, body);
  listing_.statement("jmp reentrant_restore");
}

void Guards::writeRoutines() {
  listing_.switchSegment("BSS");
  listing_.line("{}: .res 1", busyFlag);
  listing_.switchSegment("CODE");
  writeSave();
  writeRestore();
  if (!scratch_.empty())
    writeLoan();
}

void Guards::writeLoan() {
  listing_.line("\nreentrant_borrow:");
  for (std::size_t index = 0; index < scratch_.size(); ++index)
    listing_.statements({"ldy " + Listing::spell(scratch_[index]), "sty " + loanByte(index)});
  listing_.statements({"rts", "reentrant_repay:"});
  for (std::size_t index = 0; index < scratch_.size(); ++index)
    listing_.statements({"ldy " + loanByte(index), "sty " + Listing::spell(scratch_[index])});
  listing_.statement("rts");
}

void Guards::writeMove(const std::string& byte, bool saves) {
  const std::string onStack = fmt::format("({}),y", program_.target.stackPointer);
  listing_.statements({"lda " + (saves ? byte : onStack), "sta " + (saves ? onStack : byte)});
}

/// Leaves their count in Y.
void Guards::writeCopies(bool saves) {
  listing_.statement("ldy #0");
  for (const std::string& byte : lasting_) {
    writeMove(byte, saves);
    listing_.statement("iny");
  }
}

void Guards::writeLoop(unsigned start, bool saves) {
  listing_.statement("ldy #{}", std::min(regionSize() - start, mostPerLoop) - 1);
  listing_.line(":");
  writeMove(fmt::format("{}+{},y", overlayLabels[1], start), saves);
  listing_.statements({"dey", "bpl :-"});
}

void Guards::writeSave() {
  listing_.line(
      "\n; Slips the region in under the Y bytes of arguments on the C stack. Keeps A, X and Y.");
  listing_.line(".proc reentrant_save");
  listing_.statements({"pha", "txa", "pha", "tya", "pha"});
  if (!movesStack_)
    listing_.statements({"; Stops here rather than overflow the hardware stack.", "tsx", "cpx #$10",
                         "bcs :+", "brk", ":"});
  listing_.statements({"tax", "beq @lifted", "ldy #0", "@lift:"});
  listing_.statement("lda ({}),y", program_.target.stackPointer);
  listing_.statements({"pha", "iny", "dex", "bne @lift", "@lifted:", "tya", "pha", "jsr addysp"});
  if (!lasting_.empty()) {
    listing_.statements({fmt::format("ldy #{}", lasting_.size()), "jsr subysp"});
    writeCopies(true);
  }
  for (unsigned start = 0; start < regionSize(); start += mostPerLoop) {
    listing_.statements(
        {fmt::format("ldy #{}", std::min(regionSize() - start, mostPerLoop)), "jsr subysp"});
    writeLoop(start, true);
  }
  if (movesStack_) {
    listing_.statements({"; With little of the hardware stack left, saves that too.", "tsx",
                         "cpx #$40", "ror " + roomFlag(), "bmi @saved", "ldy #$FF", "jsr subysp",
                         "ldy #$FE", ":"});
    writeMove("$0101,y", true);
    listing_.statements({"dey", "bne :-", "@saved:"});
  }
  listing_.statements(
      {"pla", "tax", "beq @done", "@drop:", "pla", "jsr pusha", "dex", "bne @drop", "@done:"});
  if (movesStack_)
    listing_.statements({"bit " + roomFlag(), "bmi @stay", "; Goes on from 128 bytes higher up.",
                         "tsx", "ldy #5", ":", "lda $0101,x", "sta $0181,x", "inx", "dey", "bne :-",
                         "txa", "clc", "adc #128-5", "tax", "txs", "@stay:"});
  listing_.statements({"pla", "tay", "pla", "tax", "pla", "rts"});
  listing_.line(".endproc");
}

void Guards::writeRestore() {
  listing_.line("\n.proc reentrant_restore");
  if (movesStack_) {
    listing_.statements({"bit " + roomFlag(), "bmi @stayed",
                         "; Carries A and X down again, and fills in above them.", "tay", "txa",
                         "pha", "tsx", "txa", "eor #$80", "tax", "pla", "inx", "txs", "pha", "tya",
                         "pha", "txa", "tay", ":"});
    writeMove("$0101,y", false);
    listing_.statements(
        {"iny", "cpy #$FF", "bne :-", "jsr addysp", "pla", "tay", "pla", "tax", "tya", "@stayed:"});
  }
  listing_.statement("pha");
  for (unsigned loop = (regionSize() + mostPerLoop - 1) / mostPerLoop; loop-- > 0;) {
    const unsigned start = loop * mostPerLoop;
    writeLoop(start, false);
    listing_.statements(
        {fmt::format("ldy #{}", std::min(regionSize() - start, mostPerLoop)), "jsr addysp"});
  }
  if (!lasting_.empty()) {
    writeCopies(false);
    listing_.statement("jsr addysp");
  }
  listing_.statements({"pla", "rts"});
  listing_.line(".endproc");
}

} // namespace brisk::codegen
