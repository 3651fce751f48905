/// The 6502's documented instructions. The selector, the printer and the core all read this table.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace brisk {

// clang-format off
enum class Mnemonic : std::uint8_t {
  Adc, And, Asl, Bcc, Bcs, Beq, Bit, Bmi, Bne, Bpl, Brk, Bvc, Bvs, Clc, Cld, Cli, Clv, Cmp, Cpx,
  Cpy, Dec, Dex, Dey, Eor, Inc, Inx, Iny, Jmp, Jsr, Lda, Ldx, Ldy, Lsr, Nop, Ora, Pha, Php, Pla,
  Plp, Rol, Ror, Rti, Rts, Sbc, Sec, Sed, Sei, Sta, Stx, Sty, Tax, Tay, Tsx, Txa, Txs, Tya,
  Stz, // Only CMOS processors have it.
};
// clang-format on

enum class Mode : std::uint8_t {
  Implied,
  Accumulator,
  Immediate,
  ZeroPage,
  ZeroPageX,
  ZeroPageY,
  Absolute,
  AbsoluteX,
  AbsoluteY,
  Indirect,
  IndirectX, ///< (zp,X)
  IndirectY, ///< (zp),Y
  Relative,
  ZeroPageIndirect, ///< (zp), which only CMOS processors have.
};

/// Sets of the processor's parts.
namespace cpu {
using Parts = std::uint8_t;
inline constexpr Parts a = 1, x = 2, y = 4, carry = 8, nz = 16, overflow = 32;
inline constexpr Parts all = 63;
} // namespace cpu

enum class MemoryAccess : std::uint8_t { None, Read, Write, Modify };

struct InstructionForm {
  Mnemonic mnemonic;
  Mode mode;
  std::uint8_t opcode;
  std::uint8_t cycles; ///< With no page crossed and no branch taken.
  cpu::Parts reads;    ///< The index register included.
  cpu::Parts writes;
  MemoryAccess access; ///< To the operand.
};

/// Those of the first, NMOS, 6502.
std::span<const InstructionForm> instructionForms();
/// Null when there is no such instruction, even among the CMOS ones that the selector uses.
const InstructionForm* findForm(Mnemonic mnemonic, Mode mode);
/// Null for an opcode that the NMOS 6502 does not document.
const InstructionForm* decode(std::uint8_t opcode);
std::string_view nameOf(Mnemonic mnemonic);
/// Of an instruction, in bytes.
unsigned sizeOf(Mode mode);
/// The branch that is taken when this one is not.
Mnemonic oppositeBranch(Mnemonic branch);

} // namespace brisk
