#include "backend/core/core.h"

namespace brisk {

namespace {

using enum Mnemonic;

constexpr std::uint16_t stackPage = 0x100, nmiVector = 0xfffa, irqVector = 0xfffe;
constexpr std::uint8_t breakFlag = 0x10, unusedFlag = 0x20;

/// The address that the bus shows before a carry has reached the high byte.
std::uint16_t withinPage(std::uint16_t base, unsigned target) {
  return (base & 0xff00) | (target & 0xff);
}

bool isTaken(Mnemonic branch, const Registers& r) {
  switch (branch) {
  case Bcc: return !r.carry;
  case Bcs: return r.carry;
  case Bne: return !r.zero;
  case Beq: return r.zero;
  case Bpl: return !r.negative;
  case Bmi: return r.negative;
  case Bvc: return !r.overflow;
  default: return r.overflow;
  }
}

} // namespace

std::uint8_t Registers::status() const {
  return carry | zero << 1 | masksInterrupts << 2 | decimal << 3 | breakFlag | unusedFlag |
         overflow << 6 | negative << 7;
}

void Registers::setStatus(std::uint8_t status) {
  carry = (status & 0x01) != 0;
  zero = (status & 0x02) != 0;
  masksInterrupts = (status & 0x04) != 0;
  decimal = (status & 0x08) != 0;
  overflow = (status & 0x40) != 0;
  negative = (status & 0x80) != 0;
}

Core::Core() : memory(memorySize, 0xff) {}

const InstructionForm* Core::step() {
  const InstructionForm* form = decode(memory[registers.pc]);
  if (form == nullptr)
    return nullptr;
  fetch();
  if (form->mode == Mode::Relative) {
    executeBranch(form->mnemonic);
  } else if (form->mnemonic == Jsr) {
    executeCall();
  } else if (sizeOf(form->mode) == 1) {
    read(registers.pc);
    executeImplied(form->mnemonic);
  } else {
    executeWithOperand(*form);
  }
  return form;
}

bool Core::raise(Interrupt interrupt) {
  if (interrupt == Interrupt::Irq && registers.masksInterrupts)
    return false;
  read(registers.pc);
  read(registers.pc);
  enterHandler(interrupt == Interrupt::Nmi ? nmiVector : irqVector,
               registers.status() & ~breakFlag);
  return true;
}

std::uint16_t Core::wordAt(std::uint16_t address) const {
  return memory[address] | memory[(address + 1) % memorySize] << 8;
}

void Core::setWordAt(std::uint16_t address, std::uint16_t value) {
  memory[address] = value;
  memory[(address + 1) % memorySize] = value >> 8;
}

std::uint8_t Core::read(std::uint16_t address) {
  const std::uint8_t value = memory[address];
  ++cycles;
  if (watcher)
    watcher({address, value, false});
  return value;
}

void Core::write(std::uint16_t address, std::uint8_t value) {
  memory[address] = value;
  ++cycles;
  if (watcher)
    watcher({address, value, true});
}

std::uint16_t Core::fetchWord() {
  const std::uint8_t low = fetch();
  return low | fetch() << 8;
}

/// The second byte comes from the same page as the first.
std::uint16_t Core::readPointer(std::uint16_t address) {
  const std::uint8_t low = read(address);
  return low | read(withinPage(address, address + 1)) << 8;
}

void Core::push(std::uint8_t value) { write(stackPage | registers.s--, value); }

std::uint8_t Core::pull() { return read(stackPage | ++registers.s); }

void Core::peekStack() { read(stackPage | registers.s); }

void Core::pushProgramCounter() {
  push(registers.pc >> 8);
  push(registers.pc);
}

void Core::pullProgramCounter() {
  const std::uint8_t low = pull();
  registers.pc = low | pull() << 8;
}

std::uint16_t Core::operandAddress(const InstructionForm& form) {
  switch (form.mode) {
  case Mode::Immediate: return registers.pc++;
  case Mode::ZeroPage: return fetch();
  case Mode::ZeroPageX: return indexZeroPage(registers.x);
  case Mode::ZeroPageY: return indexZeroPage(registers.y);
  case Mode::AbsoluteX: return indexWord(fetchWord(), registers.x, form.access);
  case Mode::AbsoluteY: return indexWord(fetchWord(), registers.y, form.access);
  case Mode::Indirect: return readPointer(fetchWord());
  case Mode::IndirectX: return readPointer(indexZeroPage(registers.x));
  case Mode::IndirectY: return indexWord(readPointer(fetch()), registers.y, form.access);
  default: return fetchWord();
  }
}

std::uint8_t Core::indexZeroPage(std::uint8_t index) {
  const std::uint8_t base = fetch();
  read(base);
  return base + index;
}

std::uint16_t Core::indexWord(std::uint16_t base, std::uint8_t index, MemoryAccess access) {
  const std::uint16_t address = base + index;
  const std::uint16_t stray = withinPage(base, address);
  if (stray != address || access != MemoryAccess::Read)
    read(stray);
  return address;
}

void Core::executeImplied(Mnemonic mnemonic) {
  Registers& r = registers;
  switch (mnemonic) {
  case Clc:
  case Sec: r.carry = mnemonic == Sec; break;
  case Cld:
  case Sed: r.decimal = mnemonic == Sed; break;
  case Cli:
  case Sei: r.masksInterrupts = mnemonic == Sei; break;
  case Clv: r.overflow = false; break;
  case Dex: r.x = tested(r.x - 1); break;
  case Dey: r.y = tested(r.y - 1); break;
  case Inx: r.x = tested(r.x + 1); break;
  case Iny: r.y = tested(r.y + 1); break;
  case Tax: r.x = tested(r.a); break;
  case Tay: r.y = tested(r.a); break;
  case Tsx: r.x = tested(r.s); break;
  case Txa: r.a = tested(r.x); break;
  case Tya: r.a = tested(r.y); break;
  case Txs: r.s = r.x; break;
  case Pha: push(r.a); break;
  case Php: push(r.status()); break;
  case Pla:
    peekStack();
    r.a = tested(pull());
    break;
  case Plp:
  case Rti:
    peekStack();
    r.setStatus(pull());
    if (mnemonic == Rti)
      pullProgramCounter();
    break;
  case Rts:
    peekStack();
    pullProgramCounter();
    fetch();
    break;
  case Brk:
    ++r.pc;
    enterHandler(irqVector, r.status());
    break;
  case Nop: break;
  default: r.a = modified(mnemonic, r.a);
  }
}

void Core::executeRead(Mnemonic mnemonic, std::uint8_t operand) {
  Registers& r = registers;
  switch (mnemonic) {
  case Adc: r.decimal ? addDecimal(operand) : addBinary(operand); break;
  case Sbc: r.decimal ? subtractDecimal(operand) : addBinary(~operand); break;
  case And: r.a = tested(r.a & operand); break;
  case Eor: r.a = tested(r.a ^ operand); break;
  case Ora: r.a = tested(r.a | operand); break;
  case Cmp: compare(r.a, operand); break;
  case Cpx: compare(r.x, operand); break;
  case Cpy: compare(r.y, operand); break;
  case Lda: r.a = tested(operand); break;
  case Ldx: r.x = tested(operand); break;
  case Ldy: r.y = tested(operand); break;
  default:
    r.zero = (r.a & operand) == 0;
    r.overflow = (operand & 0x40) != 0;
    r.negative = (operand & 0x80) != 0;
  }
}

void Core::executeWithOperand(const InstructionForm& form) {
  const std::uint16_t address = operandAddress(form);
  switch (form.mnemonic) {
  case Jmp: registers.pc = address; return;
  case Sta: write(address, registers.a); return;
  case Stx: write(address, registers.x); return;
  case Sty: write(address, registers.y); return;
  default: break;
  }
  const std::uint8_t operand = read(address);
  if (form.access != MemoryAccess::Modify) {
    executeRead(form.mnemonic, operand);
    return;
  }
  write(address, operand);
  write(address, modified(form.mnemonic, operand));
}

void Core::executeBranch(Mnemonic mnemonic) {
  const auto distance = static_cast<std::int8_t>(fetch());
  if (!isTaken(mnemonic, registers))
    return;
  read(registers.pc);
  const std::uint16_t target = registers.pc + distance;
  if (const std::uint16_t stray = withinPage(registers.pc, target); stray != target)
    read(stray);
  registers.pc = target;
}

void Core::executeCall() {
  const std::uint8_t low = fetch();
  peekStack();
  pushProgramCounter();
  registers.pc = low | read(registers.pc) << 8;
}

void Core::enterHandler(std::uint16_t vector, std::uint8_t status) {
  pushProgramCounter();
  push(status);
  registers.masksInterrupts = true;
  registers.pc = readPointer(vector);
}

std::uint8_t Core::modified(Mnemonic mnemonic, std::uint8_t value) {
  if (mnemonic == Inc || mnemonic == Dec)
    return tested(mnemonic == Inc ? value + 1 : value - 1);
  const bool incoming = registers.carry && (mnemonic == Rol || mnemonic == Ror);
  const bool goesLeft = mnemonic == Asl || mnemonic == Rol;
  registers.carry = (value & (goesLeft ? 0x80 : 0x01)) != 0;
  return tested(goesLeft ? value << 1 | incoming : value >> 1 | incoming << 7);
}

std::uint8_t Core::tested(std::uint8_t value) {
  registers.zero = value == 0;
  registers.negative = value >= 0x80;
  return value;
}

void Core::compare(std::uint8_t left, std::uint8_t right) {
  registers.carry = left >= right;
  tested(left - right);
}

void Core::addBinary(std::uint8_t operand) {
  Registers& r = registers;
  const unsigned sum = r.a + operand + r.carry;
  r.overflow = ((r.a ^ sum) & (operand ^ sum) & 0x80) != 0;
  r.carry = sum > 0xff;
  r.a = tested(sum);
}

/// Z describes the binary sum; N and V describe the sum before its high digit is adjusted.
void Core::addDecimal(std::uint8_t operand) {
  Registers& r = registers;
  unsigned low = (r.a & 0x0f) + (operand & 0x0f) + r.carry;
  if (low > 9)
    low = ((low + 6) & 0x0f) + 0x10;
  const unsigned sum = (r.a & 0xf0) + (operand & 0xf0) + low;
  r.zero = ((r.a + operand + r.carry) & 0xff) == 0;
  r.negative = (sum & 0x80) != 0;
  r.overflow = ((r.a ^ sum) & (operand ^ sum) & 0x80) != 0;
  r.carry = sum >= 0xa0;
  r.a = r.carry ? sum + 0x60 : sum;
}

/// Every flag describes the binary difference.
void Core::subtractDecimal(std::uint8_t operand) {
  Registers& r = registers;
  int low = (r.a & 0x0f) - (operand & 0x0f) - !r.carry;
  if (low < 0)
    low = ((low - 6) & 0x0f) - 0x10;
  const int difference = (r.a & 0xf0) - (operand & 0xf0) + low;
  addBinary(~operand);
  r.a = difference < 0 ? difference - 0x60 : difference;
}

} // namespace brisk
