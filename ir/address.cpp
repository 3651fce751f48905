#include "ir/address.h"

#include "ir/global.h"

#include <algorithm>

namespace brisk {

AddressOffset offsetOf(Type elementType, std::span<Value* const> indices) {
  AddressOffset offset;
  Type current = elementType;
  bool isFirst = true;
  for (Value* index : indices) {
    const auto* number = index->as<Number>();
    if (!isFirst && current.isStruct()) {
      if (number == nullptr || !current.isValidIndex(number->toSigned()))
        return {};
      offset.constant += current.offsetOf(number->toSigned());
      current = current.typeAt(number->toSigned());
      continue;
    }
    if (!isFirst && !current.isArray())
      return {};
    current = isFirst ? current : current.element();
    isFirst = false;
    if (!current.isSized())
      return {};
    const auto scale = static_cast<std::int64_t>(current.size());
    if (number != nullptr)
      offset.constant += number->toSigned() * scale;
    else
      offset.terms.push_back({index, scale});
  }
  offset.selected = current;
  return offset;
}

AddressOffset offsetOf(const Instruction& gep) {
  return offsetOf(gep.elementType(), gep.operands().subspan(1));
}

SplitAddress splitAddress(Value* pointer) {
  SplitAddress split{pointer};
  while (const Instruction* gep = match(split.base, Op::Gep)) {
    AddressOffset offset = offsetOf(*gep);
    split.base = gep->operand(0);
    split.constant += offset.constant;
    offset.terms.insert(offset.terms.end(), split.terms.begin(), split.terms.end());
    split.terms = std::move(offset.terms);
  }
  if (const auto* address = split.base->as<Address>()) {
    split.base = address->base();
    split.constant += address->offset();
  }
  split.constant = static_cast<std::int16_t>(split.constant);
  return split;
}

bool isOnlyAccessed(const Value& pointer, bool (*mayStep)(const Instruction& gep)) {
  return std::ranges::all_of(pointer.uses(), [&](Use use) {
    const Instruction* gep = match(use.user, Op::Gep);
    return gep != nullptr ? mayStep(*gep) && isOnlyAccessed(*gep, mayStep) : isAccessThrough(use);
  });
}

} // namespace brisk
