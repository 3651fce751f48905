#include "analysis/subscripts.h"

#include "ir/address.h"
#include "ir/context.h"
#include "ir/segments.h"

#include <algorithm>
#include <ranges>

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
      return {{own.terms[0], own.constant, static_cast<std::int64_t>(gep->elementType().size())}};
  }
  const SplitAddress whole = splitAddress(pointer);
  const auto size = whole.terms.size() == 1 ? sizeOfObject(whole.base) : std::nullopt;
  return size ? std::optional<Subscript>({whole.terms[0], whole.constant, *size}) : std::nullopt;
}

struct Limit {
  Value* index;
  std::int64_t min, max;

  bool operator==(const Limit&) const = default;
};
using Limits = std::vector<Limit>;

/// Keeps a long function from taking quadratic time.
constexpr std::size_t mostLimitsInherited = 4;

std::optional<Limit> limitSetBy(const Instruction& write) {
  const bool isCopy = write.op() == Op::MemCopy && write.operand(2)->is<Number>() &&
                      !write.operand(2)->as<Number>()->isZero();
  if ((write.op() != Op::Store && !isCopy) || !write.has(Flag::Private) ||
      match(write.pointer(), Op::Gep) == nullptr)
    return std::nullopt;
  const std::optional<Subscript> subscript = subscriptOf(write.pointer());
  if (!subscript)
    return std::nullopt;
  const auto [index, scale] = subscript->term;
  const std::int64_t room = subscript->size - subscript->constant;
  if (scale <= 0 || room <= 0 || room > INT16_MAX || match(index, Op::ZExt) != nullptr)
    return std::nullopt;
  // A store just past the end often does no harm, so it is allowed for where that keeps a count of
  // elements in a byte.
  const std::int64_t last = (room - 1) / scale;
  return Limit{index, -subscript->constant / scale, last < 254 ? last + 1 : last};
}

/// The limits of `to`, on values as they are at the end of `from`.
Limits limitsOnEdge(const Block& from, const Block& to, const Limits& limits) {
  Limits earlier;
  for (Limit limit : limits) {
    const auto definedThere = [&](Op op) {
      const Instruction* definition = match(limit.index, op);
      return definition != nullptr && definition->block() == &to ? definition : nullptr;
    };
    if (const Instruction* sum = definedThere(Op::Add); sum && sum->operand(1)->is<Number>()) {
      const std::int64_t addend = sum->operand(1)->as<Number>()->toSigned();
      limit = {sum->operand(0), limit.min - addend, limit.max - addend};
    }
    const auto* definition = limit.index->as<Instruction>();
    if (const Instruction* phi = definedThere(Op::Phi))
      limit.index = phi->incoming(&from);
    else if (definition != nullptr && definition->block() == &to)
      continue;
    if (!limit.index->isConstant() && limit.min >= INT16_MIN && limit.max <= INT16_MAX)
      earlier.push_back(limit);
  }
  return earlier;
}

/// What holds whichever way the block goes on.
Limits limitsAfter(const Block& block, const SideTable<Block, Limits>& ahead) {
  const std::span<Block* const> targets = block.last()->blocks();
  if (targets.empty() ||
      std::ranges::any_of(targets, [&](const Block* to) { return ahead[to].empty(); }))
    return {};
  Limits common = limitsOnEdge(block, *targets.front(), ahead[targets.front()]);
  for (const Block* to : targets.subspan(1)) {
    const Limits others = limitsOnEdge(block, *to, ahead[to]);
    Limits kept;
    for (const auto& [index, min, max] : common)
      if (const auto other = std::ranges::find(others, index, &Limit::index); other != others.end())
        kept.push_back({index, std::min(min, other->min), std::max(max, other->max)});
    common = std::move(kept);
  }
  return common;
}

void addIfNew(Limits& limits, const Limit& limit) {
  if (!std::ranges::contains(limits, limit.index, &Limit::index))
    limits.push_back(limit);
}

/// Adds the limits that the block's own stores set, and tells whether it surely runs to its end.
/// A call may not return, and a write to hardware may restart the machine.
bool addLimitsOf(const Block& block, Limits& limits) {
  bool mayStop = false;
  for (const Instruction& instruction : block) {
    if (instruction.op() == Op::Call)
      return false;
    mayStop |= instruction.op() == Op::Store && !instruction.has(Flag::Private);
    if (const std::optional<Limit> limit = limitSetBy(instruction))
      addIfNew(limits, *limit);
  }
  return !mayStop;
}

/// What holds at the start of each block.
SideTable<Block, Limits> limitsAhead(const Dominators& dominators) {
  SideTable<Block, Limits> own;
  SideTable<Block, char> runsToEnd;
  for (const Block* block : dominators.order())
    runsToEnd[block] = addLimitsOf(*block, own[block]) ? 1 : 0;
  // A loop may go round for ever, and a back edge finds nothing known of its target yet.
  SideTable<Block, Limits> ahead;
  for (const Block* block : std::views::reverse(dominators.order())) {
    Limits limits = std::move(own[block]);
    if (runsToEnd[block] != 0)
      for (const Limit& limit : limitsAfter(*block, ahead) | std::views::take(mostLimitsInherited))
        addIfNew(limits, limit);
    if (!limits.empty())
      ahead[block] = std::move(limits);
  }
  return ahead;
}

} // namespace

std::optional<std::int64_t> sizeOfObject(const Value* base) {
  if (const Instruction* local = match(base, Op::Alloca))
    return local->elementType().size();
  const auto* variable = base->as<Variable>();
  if (variable == nullptr || !variable->isDefined() || isNamedSegment(variable->segment))
    return std::nullopt;
  return std::max<std::int64_t>(variable->valueType().size(), variable->bytes().size());
}

SideTable<Block, std::vector<Condition>> conditionsFromStores(const Dominators& dominators) {
  const SideTable<Block, Limits> known = limitsAhead(dominators);
  SideTable<Block, std::vector<Condition>> conditions;
  for (const Block* block : dominators.order()) {
    for (const Limit& limit : known[block]) {
      const Block* parent = dominators.parent(block);
      if (parent != nullptr && std::ranges::contains(known[parent], limit))
        continue;
      Context& context = block->function().context();
      conditions[block].push_back({Op::SGe, limit.index, context.integer(16, limit.min), block});
      conditions[block].push_back({Op::SLe, limit.index, context.integer(16, limit.max), block});
    }
  }
  return conditions;
}

} // namespace brisk
