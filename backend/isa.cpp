#include "backend/isa.h"

#include <array>
#include <utility>

namespace brisk {

namespace {

using enum Mnemonic;
using enum Mode;
using enum MemoryAccess;
using namespace cpu;

constexpr auto forms = std::to_array<InstructionForm>({
    {Adc, Immediate, 0x69, 2, a | carry, a | nz | carry | overflow, None},
    {Adc, ZeroPage, 0x65, 3, a | carry, a | nz | carry | overflow, Read},
    {Adc, ZeroPageX, 0x75, 4, a | carry | x, a | nz | carry | overflow, Read},
    {Adc, Absolute, 0x6d, 4, a | carry, a | nz | carry | overflow, Read},
    {Adc, AbsoluteX, 0x7d, 4, a | carry | x, a | nz | carry | overflow, Read},
    {Adc, AbsoluteY, 0x79, 4, a | carry | y, a | nz | carry | overflow, Read},
    {Adc, IndirectX, 0x61, 6, a | carry | x, a | nz | carry | overflow, Read},
    {Adc, IndirectY, 0x71, 5, a | carry | y, a | nz | carry | overflow, Read},
    {And, Immediate, 0x29, 2, a, a | nz, None},
    {And, ZeroPage, 0x25, 3, a, a | nz, Read},
    {And, ZeroPageX, 0x35, 4, a | x, a | nz, Read},
    {And, Absolute, 0x2d, 4, a, a | nz, Read},
    {And, AbsoluteX, 0x3d, 4, a | x, a | nz, Read},
    {And, AbsoluteY, 0x39, 4, a | y, a | nz, Read},
    {And, IndirectX, 0x21, 6, a | x, a | nz, Read},
    {And, IndirectY, 0x31, 5, a | y, a | nz, Read},
    {Asl, ZeroPage, 0x06, 5, 0, nz | carry, Modify},
    {Asl, ZeroPageX, 0x16, 6, x, nz | carry, Modify},
    {Asl, Absolute, 0x0e, 6, 0, nz | carry, Modify},
    {Asl, AbsoluteX, 0x1e, 7, x, nz | carry, Modify},
    {Asl, Accumulator, 0x0a, 2, a, a | nz | carry, None},
    {Bcc, Relative, 0x90, 2, carry, 0, None},
    {Bcs, Relative, 0xb0, 2, carry, 0, None},
    {Beq, Relative, 0xf0, 2, nz, 0, None},
    {Bit, ZeroPage, 0x24, 3, a, nz | overflow, Read},
    {Bit, Absolute, 0x2c, 4, a, nz | overflow, Read},
    {Bmi, Relative, 0x30, 2, nz, 0, None},
    {Bne, Relative, 0xd0, 2, nz, 0, None},
    {Bpl, Relative, 0x10, 2, nz, 0, None},
    {Brk, Implied, 0x00, 7, nz | carry | overflow, 0, None},
    {Bvc, Relative, 0x50, 2, overflow, 0, None},
    {Bvs, Relative, 0x70, 2, overflow, 0, None},
    {Clc, Implied, 0x18, 2, 0, carry, None},
    {Cld, Implied, 0xd8, 2, 0, 0, None},
    {Cli, Implied, 0x58, 2, 0, 0, None},
    {Clv, Implied, 0xb8, 2, 0, overflow, None},
    {Cmp, Immediate, 0xc9, 2, a, nz | carry, None},
    {Cmp, ZeroPage, 0xc5, 3, a, nz | carry, Read},
    {Cmp, ZeroPageX, 0xd5, 4, a | x, nz | carry, Read},
    {Cmp, Absolute, 0xcd, 4, a, nz | carry, Read},
    {Cmp, AbsoluteX, 0xdd, 4, a | x, nz | carry, Read},
    {Cmp, AbsoluteY, 0xd9, 4, a | y, nz | carry, Read},
    {Cmp, IndirectX, 0xc1, 6, a | x, nz | carry, Read},
    {Cmp, IndirectY, 0xd1, 5, a | y, nz | carry, Read},
    {Cpx, Immediate, 0xe0, 2, x, nz | carry, None},
    {Cpx, ZeroPage, 0xe4, 3, x, nz | carry, Read},
    {Cpx, Absolute, 0xec, 4, x, nz | carry, Read},
    {Cpy, Immediate, 0xc0, 2, y, nz | carry, None},
    {Cpy, ZeroPage, 0xc4, 3, y, nz | carry, Read},
    {Cpy, Absolute, 0xcc, 4, y, nz | carry, Read},
    {Dec, ZeroPage, 0xc6, 5, 0, nz, Modify},
    {Dec, ZeroPageX, 0xd6, 6, x, nz, Modify},
    {Dec, Absolute, 0xce, 6, 0, nz, Modify},
    {Dec, AbsoluteX, 0xde, 7, x, nz, Modify},
    {Dex, Implied, 0xca, 2, x, x | nz, None},
    {Dey, Implied, 0x88, 2, y, y | nz, None},
    {Eor, Immediate, 0x49, 2, a, a | nz, None},
    {Eor, ZeroPage, 0x45, 3, a, a | nz, Read},
    {Eor, ZeroPageX, 0x55, 4, a | x, a | nz, Read},
    {Eor, Absolute, 0x4d, 4, a, a | nz, Read},
    {Eor, AbsoluteX, 0x5d, 4, a | x, a | nz, Read},
    {Eor, AbsoluteY, 0x59, 4, a | y, a | nz, Read},
    {Eor, IndirectX, 0x41, 6, a | x, a | nz, Read},
    {Eor, IndirectY, 0x51, 5, a | y, a | nz, Read},
    {Inc, ZeroPage, 0xe6, 5, 0, nz, Modify},
    {Inc, ZeroPageX, 0xf6, 6, x, nz, Modify},
    {Inc, Absolute, 0xee, 6, 0, nz, Modify},
    {Inc, AbsoluteX, 0xfe, 7, x, nz, Modify},
    {Inx, Implied, 0xe8, 2, x, x | nz, None},
    {Iny, Implied, 0xc8, 2, y, y | nz, None},
    {Jmp, Absolute, 0x4c, 3, 0, 0, None},
    {Jmp, Indirect, 0x6c, 5, 0, 0, None},
    {Jsr, Absolute, 0x20, 6, 0, 0, None},
    {Lda, Immediate, 0xa9, 2, 0, a | nz, None},
    {Lda, ZeroPage, 0xa5, 3, 0, a | nz, Read},
    {Lda, ZeroPageX, 0xb5, 4, x, a | nz, Read},
    {Lda, Absolute, 0xad, 4, 0, a | nz, Read},
    {Lda, AbsoluteX, 0xbd, 4, x, a | nz, Read},
    {Lda, AbsoluteY, 0xb9, 4, y, a | nz, Read},
    {Lda, IndirectX, 0xa1, 6, x, a | nz, Read},
    {Lda, IndirectY, 0xb1, 5, y, a | nz, Read},
    {Ldx, Immediate, 0xa2, 2, 0, x | nz, None},
    {Ldx, ZeroPage, 0xa6, 3, 0, x | nz, Read},
    {Ldx, ZeroPageY, 0xb6, 4, y, x | nz, Read},
    {Ldx, Absolute, 0xae, 4, 0, x | nz, Read},
    {Ldx, AbsoluteY, 0xbe, 4, y, x | nz, Read},
    {Ldy, Immediate, 0xa0, 2, 0, y | nz, None},
    {Ldy, ZeroPage, 0xa4, 3, 0, y | nz, Read},
    {Ldy, ZeroPageX, 0xb4, 4, x, y | nz, Read},
    {Ldy, Absolute, 0xac, 4, 0, y | nz, Read},
    {Ldy, AbsoluteX, 0xbc, 4, x, y | nz, Read},
    {Lsr, ZeroPage, 0x46, 5, 0, nz | carry, Modify},
    {Lsr, ZeroPageX, 0x56, 6, x, nz | carry, Modify},
    {Lsr, Absolute, 0x4e, 6, 0, nz | carry, Modify},
    {Lsr, AbsoluteX, 0x5e, 7, x, nz | carry, Modify},
    {Lsr, Accumulator, 0x4a, 2, a, a | nz | carry, None},
    {Nop, Implied, 0xea, 2, 0, 0, None},
    {Ora, Immediate, 0x09, 2, a, a | nz, None},
    {Ora, ZeroPage, 0x05, 3, a, a | nz, Read},
    {Ora, ZeroPageX, 0x15, 4, a | x, a | nz, Read},
    {Ora, Absolute, 0x0d, 4, a, a | nz, Read},
    {Ora, AbsoluteX, 0x1d, 4, a | x, a | nz, Read},
    {Ora, AbsoluteY, 0x19, 4, a | y, a | nz, Read},
    {Ora, IndirectX, 0x01, 6, a | x, a | nz, Read},
    {Ora, IndirectY, 0x11, 5, a | y, a | nz, Read},
    {Pha, Implied, 0x48, 3, a, 0, None},
    {Php, Implied, 0x08, 3, nz | carry | overflow, 0, None},
    {Pla, Implied, 0x68, 4, 0, a | nz, None},
    {Plp, Implied, 0x28, 4, 0, nz | carry | overflow, None},
    {Rol, ZeroPage, 0x26, 5, carry, nz | carry, Modify},
    {Rol, ZeroPageX, 0x36, 6, carry | x, nz | carry, Modify},
    {Rol, Absolute, 0x2e, 6, carry, nz | carry, Modify},
    {Rol, AbsoluteX, 0x3e, 7, carry | x, nz | carry, Modify},
    {Rol, Accumulator, 0x2a, 2, a | carry, a | nz | carry, None},
    {Ror, ZeroPage, 0x66, 5, carry, nz | carry, Modify},
    {Ror, ZeroPageX, 0x76, 6, carry | x, nz | carry, Modify},
    {Ror, Absolute, 0x6e, 6, carry, nz | carry, Modify},
    {Ror, AbsoluteX, 0x7e, 7, carry | x, nz | carry, Modify},
    {Ror, Accumulator, 0x6a, 2, a | carry, a | nz | carry, None},
    {Rti, Implied, 0x40, 6, 0, nz | carry | overflow, None},
    {Rts, Implied, 0x60, 6, 0, 0, None},
    {Sbc, Immediate, 0xe9, 2, a | carry, a | nz | carry | overflow, None},
    {Sbc, ZeroPage, 0xe5, 3, a | carry, a | nz | carry | overflow, Read},
    {Sbc, ZeroPageX, 0xf5, 4, a | carry | x, a | nz | carry | overflow, Read},
    {Sbc, Absolute, 0xed, 4, a | carry, a | nz | carry | overflow, Read},
    {Sbc, AbsoluteX, 0xfd, 4, a | carry | x, a | nz | carry | overflow, Read},
    {Sbc, AbsoluteY, 0xf9, 4, a | carry | y, a | nz | carry | overflow, Read},
    {Sbc, IndirectX, 0xe1, 6, a | carry | x, a | nz | carry | overflow, Read},
    {Sbc, IndirectY, 0xf1, 5, a | carry | y, a | nz | carry | overflow, Read},
    {Sec, Implied, 0x38, 2, 0, carry, None},
    {Sed, Implied, 0xf8, 2, 0, 0, None},
    {Sei, Implied, 0x78, 2, 0, 0, None},
    {Sta, ZeroPage, 0x85, 3, a, 0, Write},
    {Sta, ZeroPageX, 0x95, 4, a | x, 0, Write},
    {Sta, Absolute, 0x8d, 4, a, 0, Write},
    {Sta, AbsoluteX, 0x9d, 5, a | x, 0, Write},
    {Sta, AbsoluteY, 0x99, 5, a | y, 0, Write},
    {Sta, IndirectX, 0x81, 6, a | x, 0, Write},
    {Sta, IndirectY, 0x91, 6, a | y, 0, Write},
    {Stx, ZeroPage, 0x86, 3, x, 0, Write},
    {Stx, ZeroPageY, 0x96, 4, x | y, 0, Write},
    {Stx, Absolute, 0x8e, 4, x, 0, Write},
    {Sty, ZeroPage, 0x84, 3, y, 0, Write},
    {Sty, ZeroPageX, 0x94, 4, y | x, 0, Write},
    {Sty, Absolute, 0x8c, 4, y, 0, Write},
    {Tax, Implied, 0xaa, 2, a, x | nz, None},
    {Tay, Implied, 0xa8, 2, a, y | nz, None},
    {Tsx, Implied, 0xba, 2, 0, x | nz, None},
    {Txa, Implied, 0x8a, 2, x, a | nz, None},
    {Txs, Implied, 0x9a, 2, x, 0, None},
    {Tya, Implied, 0x98, 2, y, a | nz, None},
});

constexpr auto cmosForms = std::to_array<InstructionForm>({
    {Adc, ZeroPageIndirect, 0x72, 5, a | carry, a | nz | carry | overflow, Read},
    {And, ZeroPageIndirect, 0x32, 5, a, a | nz, Read},
    {Cmp, ZeroPageIndirect, 0xd2, 5, a, nz | carry, Read},
    {Dec, Accumulator, 0x3a, 2, a, a | nz, None},
    {Eor, ZeroPageIndirect, 0x52, 5, a, a | nz, Read},
    {Inc, Accumulator, 0x1a, 2, a, a | nz, None},
    {Lda, ZeroPageIndirect, 0xb2, 5, 0, a | nz, Read},
    {Ora, ZeroPageIndirect, 0x12, 5, a, a | nz, Read},
    {Sbc, ZeroPageIndirect, 0xf2, 5, a | carry, a | nz | carry | overflow, Read},
    {Sta, ZeroPageIndirect, 0x92, 5, a, 0, Write},
    {Stz, ZeroPage, 0x64, 3, 0, 0, Write},
    {Stz, ZeroPageX, 0x74, 4, x, 0, Write},
    {Stz, Absolute, 0x9c, 4, 0, 0, Write},
    {Stz, AbsoluteX, 0x9e, 5, x, 0, Write},
});

constexpr std::size_t modeCount = static_cast<std::size_t>(ZeroPageIndirect) + 1;
constexpr std::size_t mnemonicCount = static_cast<std::size_t>(Stz) + 1;

constexpr auto formsByName = [] {
  std::array<std::array<const InstructionForm*, modeCount>, mnemonicCount> table{};
  for (const auto family : {std::span<const InstructionForm>(forms), {cmosForms}})
    for (const InstructionForm& form : family)
      table[static_cast<std::size_t>(form.mnemonic)][static_cast<std::size_t>(form.mode)] = &form;
  return table;
}();

constexpr auto formsByOpcode = [] {
  std::array<const InstructionForm*, 256> table{};
  for (const InstructionForm& form : forms)
    table[form.opcode] = &form;
  return table;
}();

/// Three letters for each mnemonic, in order.
constexpr std::string_view names =
    "adcandaslbccbcsbeqbitbmibnebplbrkbvcbvsclccldcliclvcmpcpxcpydecdexdeyeorincinxinyjmp"
    "jsrldaldxldylsrnoporaphaphpplaplprolrorrtirtssbcsecsedseistastxstytaxtaytsxtxatxstyastz";
static_assert(names.size() == 3 * mnemonicCount);

} // namespace

std::span<const InstructionForm> instructionForms() { return forms; }

const InstructionForm* findForm(Mnemonic mnemonic, Mode mode) {
  return formsByName[std::to_underlying(mnemonic)][std::to_underlying(mode)];
}

const InstructionForm* decode(std::uint8_t opcode) { return formsByOpcode[opcode]; }

std::string_view nameOf(Mnemonic mnemonic) {
  return names.substr(3 * std::to_underlying(mnemonic), 3);
}

unsigned sizeOf(Mode mode) {
  if (mode == Implied || mode == Accumulator)
    return 1;
  return mode >= Absolute && mode <= Indirect ? 3 : 2;
}

Mnemonic oppositeBranch(Mnemonic branch) {
  // Bit 5 of a branch's opcode is the value of the flag that it waits for.
  return formsByOpcode[findForm(branch, Relative)->opcode ^ 0x20U]->mnemonic;
}

} // namespace brisk
