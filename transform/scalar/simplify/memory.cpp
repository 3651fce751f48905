/// Rules for addresses and accesses.
#include "analysis/constant_memory.h"
#include "ir/address.h"
#include "transform/scalar/simplify/rules.h"
#include "transform/utils/patterns.h"

namespace brisk {

namespace {

Value* simplifyGep(const Instruction& gep, Builder& builder) {
  const AddressOffset offset = offsetOf(gep);
  if (!offset.terms.empty())
    return nullptr;
  if (offset.constant == 0)
    return gep.operand(0);
  const Instruction* inner = match(gep.operand(0), Op::Gep);
  if (inner == nullptr || !offsetOf(*inner).terms.empty())
    return nullptr;
  return builder.offset(inner->operand(0),
                        builder.integer(16, offsetOf(*inner).constant + offset.constant));
}

/// Two addresses from one base differ as their offsets do.
Value* simplifyDistance(const Instruction& distance, Builder& builder) {
  const SplitAddress to = splitAddress(distance.operand(0));
  const SplitAddress from = splitAddress(distance.operand(1));
  if (to.base != from.base || to.terms.size() > 1 || from.terms.size() > 1)
    return nullptr;
  Value* bytes = builder.integer(16, 0);
  for (const auto& [op, address] : {std::pair(Op::Add, &to), std::pair(Op::Sub, &from)})
    for (const ScaledIndex& term : address->terms)
      bytes = builder.binary(op, bytes, builder.binaryWith(Op::Mul, term.index, term.scale));
  return builder.binaryWith(Op::Add, bytes, to.constant - from.constant);
}

Value* simplifyBlockWrite(const Instruction& write, Builder& builder) {
  const auto* size = write.operand(2)->as<Number>();
  if (size == nullptr || !size->isOne())
    return nullptr;
  Value* byte = write.operand(1);
  if (write.op() == Op::MemCopy) {
    Instruction* load = builder.load(builder.integerType(8), byte);
    load->copyFlagsFrom(write);
    byte = load;
  }
  Instruction* store = builder.store(write.operand(0), byte);
  store->copyFlagsFrom(write);
  return store;
}

} // namespace

Value* simplifyMemory(Instruction& instruction, Builder& builder) {
  switch (instruction.op()) {
  case Op::Gep: return simplifyGep(instruction, builder);
  case Op::PtrDiff: return simplifyDistance(instruction, builder);
  case Op::Load: return foldLoad(instruction, instruction.pointer());
  case Op::MemCopy:
  case Op::MemSet: return simplifyBlockWrite(instruction, builder);
  default: return nullptr;
  }
}

} // namespace brisk
