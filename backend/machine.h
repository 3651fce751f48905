/// 6502 code with symbolic operands, and what callers need to know about it.
#pragma once

#include "backend/isa.h"
#include "backend/symbols.h"
#include "ir/function.h"

#include <array>
#include <optional>

namespace brisk::codegen {

enum Register : std::uint8_t { A, X, Y };
inline constexpr std::array<Register, 3> registers{A, X, Y};

constexpr cpu::Parts partOf(Register reg) { return static_cast<cpu::Parts>(1U << reg); }
static_assert(partOf(A) == cpu::a && partOf(X) == cpu::x && partOf(Y) == cpu::y);

/// Until memory is placed, an instruction has its absolute mode even if a zero page one will do.
struct MachineInstruction {
  Mnemonic mnemonic;
  Mode mode = Mode::Implied;
  /// An immediate number is a location with no symbol. A branch inside a block skips the next
  /// instruction, and as many more as its operand says.
  SymbolOffset operand;
  AddressPart part = AddressPart::Whole; ///< Of an immediate symbol.
  SourceLocation source;
  /// The operand names the home of a pointer, whose value must be patched in for it.
  bool holdsPointer = false;
  SymbolId label = SymbolId::None; ///< By which others patch its operand.
  float fallChance = 0;            ///< For a branch inside a block, that it is not taken.

  [[nodiscard]] bool doesSameAs(const MachineInstruction& other) const {
    return mnemonic == other.mnemonic && mode == other.mode && operand == other.operand &&
           part == other.part && holdsPointer == other.holdsPointer;
  }
};

using Code = std::vector<MachineInstruction>;

/// The zero page form of the instruction, where there is one and it reaches the same byte.
Mode shortestMode(const MachineInstruction& instruction, bool isInZeroPage);

struct MachineBlock {
  Code code;
  /// After its code the block goes to `taken` if `branch` says so, and otherwise to `next`.
  /// Either may be `noNode`.
  Mnemonic branch = Mnemonic::Bne;
  unsigned taken = noNode;
  unsigned next = noNode;
  /// For a block that ends by jumping through a table: its entries and its label.
  std::vector<unsigned> table;
  SymbolId tableLabel = SymbolId::None;

  double frequency = 0; ///< Runs in one run of the program.
  double takenChance = 0;
  std::string name;

  /// That it goes on to this one of `taken` and `next`.
  [[nodiscard]] double chanceOf(unsigned target) const {
    if (taken == noNode)
      return 1;
    return target == taken ? takenChance : 1 - takenChance;
  }
};

/// Where one byte of an argument or result travels.
struct Place {
  enum Kind : std::uint8_t { Unused, InRegister, InMemory } kind = Unused;
  Register reg = A;
  SymbolOffset location;

  static Place in(Register reg) { return {InRegister, reg, {}}; }
  static Place at(SymbolOffset location) { return {InMemory, A, location}; }
};

/// A calling convention. Arguments on cc65's C stack are no part of it.
struct Interface {
  std::vector<Place> arguments; ///< For every byte, low bytes first.
  std::vector<Place> results;
  cpu::Parts clobbers = cpu::all;
};

struct MachineFunction {
  const Function* source = nullptr;
  std::vector<MachineBlock> blocks; ///< The entry is first.
  /// Indirect calls go to `trampoline`, which jumps through `vector`.
  SymbolId trampoline = SymbolId::None, vector = SymbolId::None;

  [[nodiscard]] Graph controlFlow() const;
};

} // namespace brisk::codegen
