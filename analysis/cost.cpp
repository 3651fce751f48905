#include "analysis/cost.h"

#include "ir/address.h"

#include <algorithm>
#include <bit>

namespace brisk {

namespace {

/// A load and a store, in zero page.
constexpr Cost moveByte{4, 6};
constexpr Cost callAndReturn{3, 12};

long bytesOf(const Value* value) { return (value->type().bits() + 7) / 8; }

/// The bytes above a zero extension are known, and take no work.
long liveBytesOf(const Value* value) {
  const Instruction* extension = match(value, Op::ZExt);
  return bytesOf(extension != nullptr ? extension->operand(0) : value);
}

/// A byte tends to stay in A between operations; wider values go through memory.
Cost bytewise(long bytes) { return bytes == 1 ? Cost{3, 4} : Cost{5, 8} * bytes; }

Cost addition(const Instruction& add) {
  const auto* step = add.operand(1)->as<Number>();
  if (step != nullptr && (step->isOne() || step->isAllOnes()))
    return bytesOf(&add) == 1 ? Cost{2, 3} : Cost{3 * bytesOf(&add), 9};
  return bytewise(bytesOf(&add)) + Cost{1, 2};
}

/// Bytes that a constant clears, sets or leaves alone take no work.
Cost logic(const Instruction& operation) {
  const auto* mask = operation.operand(1)->as<Number>();
  if (mask == nullptr)
    return bytewise(std::min(liveBytesOf(operation.operand(0)), liveBytesOf(operation.operand(1))));
  long mixed = 0;
  for (std::uint64_t rest = mask->toUnsigned(); rest != 0; rest >>= 8)
    mixed += (rest & 0xff) != 0 && ((rest & 0xff) != 0xff || operation.op() == Op::Xor) ? 1 : 0;
  return bytewise(mixed);
}

Cost shiftBy(long count, long bytes) {
  const long moving = std::max(bytes - count / 8, 1L);
  const long steps = std::min(count % 8, 10 - count % 8);
  return (moving == 1 ? Cost{1, 2} : Cost{2, 4} * moving) * steps + moveByte * (moving - 1);
}

Cost shift(const Instruction& operation) {
  const long bytes = bytesOf(&operation);
  const auto* count = operation.operand(1)->as<Number>();
  return count != nullptr ? shiftBy(static_cast<long>(count->toUnsigned()), bytes)
                          : Cost{8 + 4 * bytes, 25 * bytes};
}

Cost routine(const Instruction& operation, long cycles) {
  return {3 + 8 * bytesOf(operation.operand(0)), cycles};
}

Cost multiplication(const Instruction& product) {
  const long bytes = bytesOf(&product);
  const Cost general =
      routine(product, 30 + 40 * liveBytesOf(product.operand(0)) * liveBytesOf(product.operand(1)));
  const auto* factor = product.operand(1)->as<Number>();
  if (factor == nullptr)
    return general;
  const std::uint64_t magnitude = std::abs(factor->toSigned());
  const Cost chain = bytewise(bytes) * std::max(std::popcount(magnitude) - 1, 0) +
                     Cost{bytes, 3 * bytes} * static_cast<long>(std::bit_width(magnitude));
  return chain.cycles < general.cycles ? chain : general;
}

Cost comparison(const Instruction& test) {
  const long bytes = std::max(liveBytesOf(test.operand(0)),
                              test.operand(1)->isConstant() ? 1 : liveBytesOf(test.operand(1)));
  Cost cost = bytes == 1 ? Cost{2, 3} : moveByte * bytes;
  if (isSignedComparison(test.op()))
    cost += {3, 4};
  return cost;
}

/// Constant offsets and one byte index fold into the addressing mode.
Cost addressing(const Instruction& gep) {
  Cost cost;
  for (const ScaledIndex& term : offsetOf(gep).terms) {
    const bool isByte = liveBytesOf(term.index) == 1;
    const auto scale = static_cast<std::uint64_t>(term.scale);
    const long doublings = static_cast<long>(std::bit_width(scale)) - 1;
    cost += isByte && scale <= 4 ? Cost{1 + doublings, 2 + 2 * doublings}
                                 : Cost{9, 14} * std::popcount(scale) + Cost{3, 7} * doublings;
  }
  const bool isKept = std::ranges::any_of(gep.uses(), [](Use use) {
    return match(use.user, Op::Phi) != nullptr ||
           (use.index != 0 && match(use.user, Op::Store) != nullptr);
  });
  return isKept ? cost + Cost{8, 12} : cost;
}

Cost access(const Instruction& instruction) {
  const long bytes = static_cast<long>(instruction.accessType().size());
  const bool isStore = instruction.op() == Op::Store;
  const Value* base = splitAddress(instruction.pointer()).base;
  const bool isDirect = base->isConstant() || match(base, Op::Alloca) != nullptr;
  Cost each = isDirect ? Cost{3, 4} : Cost{4, 7};
  if (isStore ? instruction.storedValue()->isConstant() : bytes > 1)
    each += {1, 2};
  return each * bytes;
}

Cost blockOperation(const Instruction& operation) {
  const auto* size = operation.operand(2)->as<Number>();
  const long count = size != nullptr ? static_cast<long>(size->toUnsigned()) : 32;
  return {size != nullptr && count <= 256 ? 12 : 24,
          count * (operation.op() == Op::MemSet ? 10 : 15)};
}

Cost call(const Instruction& instruction) {
  const Function* callee = instruction.directCallee();
  const bool usesStack = callee == nullptr || !callee->isDefined();
  Cost cost = callAndReturn + (callee == nullptr ? Cost{8, 18} : Cost{});
  for (const Value* argument : instruction.arguments()) {
    const bool isPushed = usesStack && argument != instruction.arguments().back();
    cost += (isPushed ? Cost{4, 20} : Cost{3, 5}) * bytesOf(argument);
  }
  if (!instruction.isUnused())
    cost += Cost{1, 2} * bytesOf(&instruction);
  return cost;
}

/// A constant input has to be loaded; others mostly share the phi's home.
Cost phi(const Instruction& merge) {
  const long constants = std::ranges::count_if(merge.operands(), [](const Value* input) {
    return input->isConstant() && !input->is<Undefined>();
  });
  return {3 * constants * bytesOf(&merge), 0};
}

} // namespace

Cost costOf(const Instruction& instruction) {
  if (isComparison(instruction.op()))
    return comparison(instruction);
  switch (instruction.op()) {
  case Op::Add:
  case Op::Sub:
  case Op::PtrDiff: return addition(instruction);
  case Op::And:
  case Op::Or:
  case Op::Xor: return logic(instruction);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return shift(instruction);
  case Op::Mul: return multiplication(instruction);
  case Op::UDiv:
  case Op::URem: return routine(instruction, 130 * bytesOf(&instruction) * bytesOf(&instruction));
  case Op::SDiv:
  case Op::SRem: return routine(instruction, 150 * bytesOf(&instruction) * bytesOf(&instruction));
  case Op::ZExt: return instruction.operand(0)->type().bits() == 1 ? Cost{4, 6} : Cost{};
  case Op::SExt: return {7, 9};
  case Op::Trunc:
  case Op::PtrToInt:
  case Op::IntToPtr:
  case Op::Bitcast:
  case Op::Alloca:
  case Op::Unreachable: return {};
  case Op::Select: return Cost{3, 4} + moveByte * bytesOf(&instruction);
  case Op::Phi: return phi(instruction);
  case Op::Gep: return addressing(instruction);
  case Op::VarArgs: return moveByte * 2;
  case Op::Load:
  case Op::Store: return access(instruction);
  case Op::MemCopy:
  case Op::MemSet: return blockOperation(instruction);
  case Op::Call: return call(instruction);
  case Op::Jump: return {1, 1};
  case Op::Branch: return {2, 3};
  case Op::Switch:
    return {4L * instruction.operandCount(), std::min(3L * instruction.operandCount(), 24L)};
  case Op::Return:
    return {1 + (instruction.operandCount() != 0 ? bytesOf(instruction.operand(0)) : 0), 0};
  default: return routine(instruction, 400); // Floating point.
  }
}

Cost costOf(const Block& block) {
  Cost cost;
  for (const Instruction& instruction : block)
    cost += costOf(instruction);
  return cost;
}

long sizeOf(const Function& function) {
  long bytes = 0;
  for (const Block* block : function.blocks())
    bytes += costOf(*block).bytes;
  return bytes;
}

long sizeOf(const Module& module) {
  long bytes = 0;
  for (const Function* function : module.functions())
    bytes += sizeOf(*function);
  return bytes;
}

} // namespace brisk
