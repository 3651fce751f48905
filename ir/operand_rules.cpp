#include "ir/operand_rules.h"

#include <algorithm>
#include <ranges>

namespace brisk {

namespace {

using enum Slot;

OperandRules describe(Op op) {
  switch (classOf(op)) {
  case OpClass::Arithmetic: return {Same, {Integer, Same}};
  case OpClass::Shift: return {Same, {Integer, Byte}};
  case OpClass::Comparison: return {Bool, {IntegerOrPointer, Same}};
  case OpClass::FloatArithmetic: return {Float, {Float, Float}};
  case OpClass::FloatComparison: return {Bool, {Float, Float}};
  default: break;
  }
  switch (op) {
  case Op::Trunc:
  case Op::ZExt:
  case Op::SExt: return {Integer, {Integer}};
  case Op::PtrToInt: return {Word, {Pointer}};
  case Op::IntToPtr: return {Pointer, {Word}};
  case Op::Bitcast: return {Scalar, {Scalar}};
  case Op::FloatToUnsigned:
  case Op::FloatToSigned: return {Integer, {Float}};
  case Op::UnsignedToFloat:
  case Op::SignedToFloat: return {Float, {Integer}};
  case Op::Select: return {Same, {Bool, Scalar, Same}};
  case Op::Phi: return {Scalar, {}, Same};
  case Op::Gep: return {Pointer, {Pointer, Word}, Word};
  case Op::PtrDiff: return {Word, {Pointer, Pointer}};
  case Op::Alloca:
  case Op::VarArgs: return {Pointer, {}};
  case Op::Load: return {Scalar, {Pointer}};
  case Op::Store: return {Void, {Pointer, Scalar}};
  case Op::MemCopy: return {Void, {Pointer, Pointer, Word}};
  case Op::MemSet: return {Void, {Pointer, Byte, Word}};
  case Op::Call: return {Any, {Pointer}, Scalar};
  case Op::Jump:
  case Op::Unreachable: return {Void, {}};
  case Op::Branch: return {Void, {Bool}};
  case Op::Switch: return {Void, {Integer}, Same};
  case Op::Return: return {Void, {}, Scalar};
  default: return {Any, {}, Scalar};
  }
}

} // namespace

std::optional<unsigned> OperandRules::subject() const {
  const auto found = std::ranges::find_if(operands, [](Slot slot) { return slot >= Integer; });
  return found == operands.end() ? std::nullopt : std::optional<unsigned>(found - operands.begin());
}

const OperandRules& rulesOf(Op op) {
  static const std::vector rules(std::from_range, operationTable |
                                                      std::views::transform(&OpInfo::op) |
                                                      std::views::transform(describe));
  return rules[std::to_underlying(op)];
}

Type impliedType(Slot slot, const Instruction& instruction, TypeGraph& types) {
  switch (slot) {
  case Void: return types.voidType();
  case Bool: return types.integer(1);
  case Byte: return types.integer(8);
  case Word: return types.integer(16);
  case Float: return types.floatType();
  case Pointer: return types.pointer(types.integer(8));
  case Same:
    if (const auto subject = rulesOf(instruction.op()).subject())
      return *subject < instruction.operandCount() ? instruction.operand(*subject)->type() : Type();
    return instruction.type();
  default: return {};
  }
}

bool fits(Type type, Slot slot, const Instruction& instruction, TypeGraph& types) {
  switch (slot) {
  case Pointer: return type.isPointer();
  case Integer: return type.isInteger();
  case IntegerOrPointer: return type.isInteger() || type.isPointer();
  case Scalar: return type.isScalar();
  case Any: return type.isScalar() || type.isVoid();
  default: return type.agreesWith(impliedType(slot, instruction, types));
  }
}

} // namespace brisk
