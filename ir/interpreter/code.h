/// A function flattened for quick execution. Every value has a slot in the frame, constants too,
/// where it is kept zero-extended. Most instructions become one step with the same opcode, but:
/// - `Phi` copies slot a. Predecessors leave a phi's input in a second slot before they branch.
/// - `Gep` gives a + b * `amount`, and `Alloca` the address `amount` bytes into the frame.
/// - `Jump` goes to step b, and `Branch` to b or c.
/// - `Switch` goes to case a of table b, or else to c. `Call` passes the slots of list b.
#pragma once

#include "ir/interpreter/memory.h"

#include <unordered_map>

namespace brisk::interpreter {

struct Step {
  Op op;
  std::uint8_t bits = 0;  ///< Of the value accessed, or else of the first operand.
  bool isWatched = false; ///< It is volatile, or its result has bounds.
  std::uint32_t result = 0, a = 0, b = 0, c = 0;
  Bits mask = 0; ///< The bits of the result.
  Bits amount = 0;
  const Instruction* source = nullptr;
};

struct Code {
  const Function* function = nullptr;
  std::vector<Step> steps;
  std::vector<std::vector<std::uint32_t>> argumentLists;
  std::vector<std::unordered_map<Bits, std::uint32_t>> caseTables;
  /// Their slots follow those of the function's own values.
  std::vector<Bits> constants;
  std::uint32_t firstConstant = 0;
  std::uint64_t frameSize = 0; ///< The bytes of all its allocas.
};

inline Bits maskOf(Type type) {
  return !type.isScalar() ? 0 : type.bits() >= 64 ? ~Bits{0} : (Bits{1} << type.bits()) - 1;
}

inline std::int64_t signExtend(Bits value, unsigned bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

Code flatten(const Function& function, const Memory& memory);

} // namespace brisk::interpreter
