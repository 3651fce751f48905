#include "backend/output/guards.h"

#include "backend/conventions.h"

#include <algorithm>
#include <ranges>

namespace brisk::codegen {

namespace {

constexpr std::string_view busyFlag = "reentrant_busy";
/// Holds A while scratch bytes go to or from the hardware stack.
constexpr std::string_view spareByte = "reentrant_spare";
constexpr unsigned mostPerLoop = 255;

} // namespace

Guards::Guards(Listing& listing, const Program& program, const ZeroPagePlan& zeroPage,
               unsigned overlaySize)
    : listing_(listing), stackPointer_(program.target.stackPointer), overlaySize_(overlaySize) {
  for (const ZeroPageByte byte : zeroPage.reentrantBytes)
    byte.source == ZeroPageByte::Scratch ? scratch_.push_back(byte)
                                         : lasting_.push_back(Listing::spell(byte));
  if (!scratch_.empty())
    lasting_.emplace_back(spareByte);
}

void Guards::writeEntry(const Function& function, const std::string& body) {
  const Type type = function.valueType();
  // Scratch bytes that carry the result must not be put back.
  std::vector<ZeroPageByte> saved = scratch_;
  std::erase_if(saved,
                [&](ZeroPageByte byte) { return byte.offset + 2 < byteCount(type.result()); });
  const std::string inner = saved.empty() ? body : "@borrow";

  listing_.statement("bit {}", busyFlag);
  listing_.statements({"bmi @busy", "sec"});
  listing_.statement("ror {}", busyFlag);
  listing_.statement("jsr {}", inner);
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
  listing_.statement("jsr {}", inner);
  listing_.statement("jmp reentrant_restore");
  if (saved.empty())
    return;

  listing_.line("@borrow:");
  listing_.statement("sta {}", spareByte);
  for (const ZeroPageByte byte : saved) {
    listing_.statement("lda {}", Listing::spell(byte));
    listing_.statement("pha");
  }
  listing_.statement("lda {}", spareByte);
  listing_.statement("jsr {}", body);
  listing_.statement("sta {}", spareByte);
  for (const auto& byte : std::views::reverse(saved)) {
    listing_.statement("pla");
    listing_.statement("sta {}", Listing::spell(byte));
  }
  listing_.statement("lda {}", spareByte);
  listing_.statement("rts");
}

void Guards::writeRoutines() {
  listing_.switchSegment("BSS");
  listing_.line("{}: .res 1", busyFlag);
  listing_.line("{}: .res 1", spareByte);
  listing_.switchSegment("CODE");
  writeSave();
  writeRestore();
}

void Guards::writeSave() {
  listing_.line(
      "\n; Slips the region in under the Y bytes of arguments on the C stack. Keeps A, X and Y.");
  listing_.line(".proc reentrant_save");
  listing_.statements(
      {"pha", "txa", "pha", "tya", "pha", "tax", "beq @lifted", "ldy #0", "@lift:"});
  listing_.statement("lda ({}),y", stackPointer_);
  listing_.statements({"pha", "iny", "dex", "bne @lift", "@lifted:", "tya", "pha", "jsr addysp"});
  for (const std::string& byte : lasting_) {
    listing_.statement("lda {}", byte);
    listing_.statement("jsr pusha");
  }
  for (unsigned start = 0; start < overlaySize_; start += mostPerLoop) {
    listing_.statement("ldx #{}", std::min(overlaySize_ - start, mostPerLoop));
    listing_.line(":       lda {}+{}-1,x", overlayLabels[1], start);
    listing_.statements({"jsr pusha", "dex", "bne :-"});
  }
  listing_.statements({"pla", "tax", "beq @done", "@drop:", "pla", "jsr pusha", "dex", "bne @drop",
                       "@done:", "pla", "tay", "pla", "tax", "pla", "rts"});
  listing_.line(".endproc");
}

void Guards::writeRestore() {
  listing_.line("\n.proc reentrant_restore");
  listing_.statements({"pha", "txa", "pha"});
  for (unsigned loop = (overlaySize_ + mostPerLoop - 1) / mostPerLoop; loop-- > 0;) {
    const unsigned start = loop * mostPerLoop;
    listing_.statement("ldx #0");
    listing_.line(":       jsr popa");
    listing_.statement("sta {}+{},x", overlayLabels[1], start);
    listing_.statement("inx");
    listing_.statement("cpx #{}", std::min(overlaySize_ - start, mostPerLoop));
    listing_.statement("bne :-");
  }
  for (const auto& byte : std::views::reverse(lasting_)) {
    listing_.statement("jsr popa");
    listing_.statement("sta {}", byte);
  }
  listing_.statements({"pla", "tax", "pla", "rts"});
  listing_.line(".endproc");
}

} // namespace brisk::codegen
