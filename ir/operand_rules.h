/// The types that each operation takes and gives. The verifier checks them, and the text form
/// leaves out those that they imply.
#pragma once

#include "ir/instruction.h"
#include "ir/type_graph.h"

namespace brisk {

/// What an operand or a result may be.
enum class Slot : std::uint8_t {
  Void,
  Bool,
  Byte,
  Word,
  Float,
  Pointer,
  // These leave a choice. The first operand in one of them is the instruction's subject.
  Integer,
  IntegerOrPointer,
  Scalar,
  Any,
  Same, ///< As the subject, or as the result where there is none.
};

struct OperandRules {
  Slot result;
  std::vector<Slot> operands;
  Slot rest = Slot::Void; ///< Of any further operands; `Void` when there may be none.

  [[nodiscard]] Slot operand(std::size_t index) const {
    return index < operands.size() ? operands[index] : rest;
  }
  [[nodiscard]] std::optional<unsigned> subject() const;
};

const OperandRules& rulesOf(Op op);

/// The one type that `slot` allows, where `i8*` stands for all pointers. Null if there is a choice.
Type impliedType(Slot slot, const Instruction& instruction, TypeGraph& types);
bool fits(Type type, Slot slot, const Instruction& instruction, TypeGraph& types);

} // namespace brisk
