/// An NMOS 6502 with 64 KiB of memory. Every cycle is one access to the bus, as on the chip, so
/// a watcher sees the stray reads of indexed modes and both writes of a read-modify-write.
#pragma once

#include "backend/isa.h"

#include <functional>
#include <vector>

namespace brisk {

struct BusAccess {
  std::uint16_t address;
  std::uint8_t value;
  bool isWrite;

  bool operator==(const BusAccess&) const = default;
};

struct Registers {
  std::uint8_t a = 0, x = 0, y = 0, s = 0xff;
  std::uint16_t pc = 0;
  bool carry = false, zero = false, masksInterrupts = false, decimal = false;
  bool overflow = false, negative = false;

  /// The flags as PHP pushes them.
  [[nodiscard]] std::uint8_t status() const;
  void setStatus(std::uint8_t status);
};

enum class Interrupt : std::uint8_t { Irq, Nmi };

class Core {
public:
  static constexpr std::size_t memorySize = 0x10000;

  Core();

  /// Runs one instruction and gives its form. At an undocumented opcode it does nothing and
  /// gives null.
  const InstructionForm* step();
  /// Enters the handler, between two instructions. False when the interrupt is masked.
  bool raise(Interrupt interrupt);

  /// These take no cycles and do not show on the bus.
  [[nodiscard]] std::uint16_t wordAt(std::uint16_t address) const;
  void setWordAt(std::uint16_t address, std::uint16_t value);

  Registers registers;
  std::vector<std::uint8_t> memory;
  std::uint64_t cycles = 0;
  /// Called after each cycle. It may change `memory`, and so play a device.
  std::function<void(const BusAccess&)> watcher;

private:
  std::uint8_t read(std::uint16_t address);
  void write(std::uint16_t address, std::uint8_t value);
  std::uint8_t fetch() { return read(registers.pc++); }
  std::uint16_t fetchWord();
  std::uint16_t readPointer(std::uint16_t address);
  void push(std::uint8_t value);
  std::uint8_t pull();
  void pushProgramCounter();
  void pullProgramCounter();
  void peekStack();

  std::uint16_t operandAddress(const InstructionForm& form);
  std::uint8_t indexZeroPage(std::uint8_t index);
  std::uint16_t indexWord(std::uint16_t base, std::uint8_t index, MemoryAccess access);

  void executeImplied(Mnemonic mnemonic);
  void executeRead(Mnemonic mnemonic, std::uint8_t operand);
  void executeWithOperand(const InstructionForm& form);
  void executeBranch(Mnemonic mnemonic);
  void executeCall();
  void enterHandler(std::uint16_t vector, std::uint8_t status);
  std::uint8_t modified(Mnemonic mnemonic, std::uint8_t value);
  std::uint8_t tested(std::uint8_t value);
  void compare(std::uint8_t left, std::uint8_t right);
  void addBinary(std::uint8_t operand);
  void addDecimal(std::uint8_t operand);
  void subtractDecimal(std::uint8_t operand);
};

} // namespace brisk
