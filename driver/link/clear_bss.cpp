#include "driver/link/clear_bss.h"

#include "backend/symbols.h"

#include <algorithm>

namespace brisk {
namespace {

using codegen::pageSize;

constexpr std::size_t mostBssPages = 40; // As many as one branch can span.

/// The size of BSS is known only to ld65. Each strip is a page long, and none ends past BSS.
/// What lies beyond the last strip is cleared through a pointer.
constexpr std::string_view clearingRoutine = R"(
.segment "CODE"
        .export zerobss
.proc zerobss
        .import __BSS_RUN__, __BSS_SIZE__
        .importzp ptr1
pages = {}
rest = (__BSS_SIZE__ > pages * 256) * (__BSS_SIZE__ - pages * 256)
        .assert __BSS_SIZE__ >= 256, lderror, "BSS is smaller than the compiler expects"
        lda #<(__BSS_RUN__ + pages * 256)
        sta ptr1
        lda #>(__BSS_RUN__ + pages * 256)
        sta ptr1+1
        lda #0
        tay
strips:
  .repeat pages, page
        sta __BSS_RUN__ + 256 * page - (256 * page + 256 > __BSS_SIZE__) * (256 * page + 256 - __BSS_SIZE__),y
  .endrepeat
        iny
        bne strips
        ldx #>rest
        beq tail
whole:  sta (ptr1),y
        iny
        bne whole
        inc ptr1+1
        dex
        bne whole
tail:   cpy #<rest
        beq done
        sta (ptr1),y
        iny
        bne tail
done:   rts
.endproc
)";

/// Only the last library is sure to be searched after the module's object is read.
bool takesStockZerobss(const Program& program) {
  return std::ranges::any_of(program.foreignCode(), [&](const Contribution* each) {
    return each->isStock && each->isMember && std::ranges::contains(each->exports, "zerobss") &&
           each->operand + 1 == program.command().operands.size();
  });
}

} // namespace

std::string clearingCode(const Program& program, const Module& module) {
  std::size_t bytes = 0;
  for (const Variable* variable : module.variables())
    if (variable->isDefined() && variable->segment.empty() && !variable->isZeroPage() &&
        codegen::isBlank(*variable))
      bytes += variable->valueType().size();
  // Up to a page of them may yet move to zero page.
  if (bytes < 2 * pageSize || !takesStockZerobss(program))
    return {};
  return fmt::format(clearingRoutine, std::min((bytes + pageSize - 1) / pageSize, mostBssPages));
}

} // namespace brisk
