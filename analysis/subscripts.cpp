#include "analysis/subscripts.h"

#include "ir/address.h"
#include "ir/context.h"

#include <algorithm>

namespace brisk {

namespace {

/// `index * scale + constant` lies within `size` bytes.
struct Subscript {
  ScaledIndex term;
  std::int64_t constant, size;
};

std::optional<Subscript> subscriptOf(Value* pointer) {
  for (const Instruction* gep = match(pointer, Op::Gep); gep != nullptr;
       gep = match(gep->operand(0), Op::Gep)) {
    if (!gep->has(Flag::Inside))
      continue;
    if (const AddressOffset own = offsetOf(*gep); own.terms.size() == 1)
      return {{own.terms[0], own.constant, static_cast<std::int64_t>(gep->elementType.size())}};
  }
  const SplitAddress whole = splitAddress(pointer);
  const auto size = whole.terms.size() == 1 ? sizeOfObject(whole.base) : std::nullopt;
  return size ? std::optional<Subscript>({whole.terms[0], whole.constant, *size}) : std::nullopt;
}

} // namespace

std::optional<std::int64_t> sizeOfObject(const Value* base) {
  if (const Instruction* local = match(base, Op::Alloca))
    return local->elementType.size();
  const auto* variable = base->as<Variable>();
  if (variable == nullptr || !variable->isDefined() || !variable->segment.empty())
    return std::nullopt;
  return std::max<std::int64_t>(variable->valueType().size(), variable->bytes().size());
}

std::vector<Condition> conditionsFromStores(const Block& block) {
  std::vector<Condition> conditions;
  for (const Instruction& store : block) {
    if (store.op() == Op::Call)
      break;
    if (store.op() != Op::Store || !store.has(Flag::Private) || !match(store.pointer(), Op::Gep))
      continue;
    const std::optional<Subscript> subscript = subscriptOf(store.pointer());
    if (!subscript)
      continue;
    const auto [index, scale] = subscript->term;
    const std::int64_t room = subscript->size - subscript->constant;
    if (scale <= 0 || room <= 0 || room > INT16_MAX || match(index, Op::ZExt) != nullptr ||
        std::ranges::contains(conditions, index, &Condition::subject))
      continue;
    // A store just past the end
    // often does no harm, so it is allowed for where that keeps a count of elements in a byte.
    const std::int64_t last = (room - 1) / scale;
    Context& context = block.function().context();
    conditions.push_back(
        {Op::SGe, index, context.integer(16, -subscript->constant / scale), &block});
    conditions.push_back(
        {Op::SLe, index, context.integer(16, last < 254 ? last + 1 : last), &block});
  }
  return conditions;
}

} // namespace brisk
