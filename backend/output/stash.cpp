#include "backend/output/stash.h"

#include "backend/runtime/catalogue.h"

namespace brisk::codegen {

namespace {

/// Neither byte is common in data.
constexpr unsigned signature = 0xB3D7;

} // namespace

void Stashes::push(const std::string& start, unsigned size) {
  const std::string loadSize = fmt::format("ldy #{}", size);
  listing_.statements({loadSize, "jsr subysp", loadSize, ":", "dey", "lda a:" + start + ",y",
                       "sta " + listing_.onCStack(), "tya", "bne :-"});
  if (areMarked_)
    listing_.statements(
        {"lda #<(" + start + ")", "ldx #>(" + start + ")", loadSize, "jsr stash_mark"});
}

void Stashes::pop(const std::string& start, unsigned size) {
  if (areMarked_)
    listing_.statement("jsr stash_unmark");
  listing_.statements({"ldy #0", ":", "lda " + listing_.onCStack(), "sta a:" + start + ",y", "iny",
                       fmt::format("cpy #{}", size), "bne :-", "jsr addysp"});
}

void Stashes::pushHalfPage(const std::string& base) {
  listing_.statements({"ldy #128", "jsr subysp", "ldy #0", ":", "lda " + base + ",x",
                       "sta " + listing_.onCStack(), "inx", "iny", "bpl :-"});
  if (areMarked_)
    listing_.statements({"txa", "pha", "eor #128", "clc", "adc #<(" + base + ")",
                         "ldx #>(" + base + ")", "bcc :+", "inx", ":", "jsr stash_mark", "pla",
                         "tax"});
}

void Stashes::popHalfPage(const std::string& base) {
  if (areMarked_)
    listing_.statement("jsr stash_unmark");
  listing_.statements({"ldy #0", ":", "lda " + listing_.onCStack(), "sta " + base + ",x", "inx",
                       "iny", "bpl :-", "jsr addysp"});
}

void writeMarkRoutines(Listing& listing, const Program& program) {
  const std::string& top = program.target.stackPointer;
  listing.switchSegment("CODE");
  listing.line("\n; Takes the address in A and X, and the count in Y.");
  listing.statements({"stash_mark:", "pha", "tya", "jsr pusha", "pla", "jsr pushax", "lda " + top,
                      "ldx " + top + "+1", "jsr pushax", fmt::format("lda #<${:X}", signature),
                      fmt::format("ldx #>${:X}", signature), "jmp pushax"});
  listing.statements({"\nstash_unmark:", "pha", "lda #0", "tay", "sta " + listing.onCStack(), "pla",
                      "jmp incsp7"});
}

bool isLibraryLongjmp(const Global* global) {
  return global->name() == "longjmp" && !global->isDefined() && global->isReferenced();
}

void writeLongjmp(Listing& listing, const Program& program) {
  listing.switchSegment("CODE");
  listing.line("\n_longjmp:\n.scope");
  listing.line("SIGNATURE = ${:X}\nc_stack = ::{}", signature, program.target.stackPointer);
  listing.line("{}.endscope", runtimeSource("long_jump.s"));
}

} // namespace brisk::codegen
