#include "analysis/alias.h"

#include "analysis/attributes/calls/effects.h"
#include "analysis/ranges.h"

#include <boost/range/algorithm_ext/erase.hpp>

#include <numeric>

namespace brisk {

namespace {

constexpr std::int64_t addressSpace = 0x10000;

/// The constant second operand of an instruction with that opcode, or null.
const Number* constantOf(const Value* value, Op op) {
  const Instruction* instruction = match(value, op);
  return instruction != nullptr ? instruction->operand(1)->as<Number>() : nullptr;
}

Value* firstOperand(const Value* value) { return value->as<Instruction>()->operand(0); }

/// Adds a term, in a form where equal sums have equal terms.
void addTerm(Terms& terms, std::int64_t& constant, ScaledIndex term) {
  for (;; term.index = firstOperand(term.index)) {
    if (const Number* addend = constantOf(term.index, Op::Add))
      constant += addend->toSigned() * term.scale;
    else if (const Number* factor = constantOf(term.index, Op::Mul))
      term.scale = static_cast<std::int16_t>(term.scale * factor->toSigned());
    else if (const Number* count = constantOf(term.index, Op::Shl); count && count->value() < 16)
      term.scale = static_cast<std::int16_t>(term.scale << count->toUnsigned());
    else
      break;
  }
  if (const auto same = std::ranges::find(terms, term.index, &ScaledIndex::index);
      same != terms.end())
    same->scale += term.scale;
  else
    terms.push_back(term);
  boost::remove_erase_if(terms, [](const ScaledIndex& each) { return each.scale == 0; });
}

/// What must be added to `a` to reach `b`, which has the same base.
SplitAddress difference(const SplitAddress& a, const SplitAddress& b) {
  SplitAddress rest{nullptr, b.constant - a.constant, b.terms};
  for (const ScaledIndex& term : a.terms)
    addTerm(rest.terms, rest.constant, {term.index, -term.scale});
  return rest;
}

/// An index as `extension(byte + addend)`, where the sum may wrap.
struct ExtendedByte {
  Value* byte = nullptr;
  std::int64_t addend = 0;
};

ExtendedByte asExtendedByte(const Value* index) {
  if (match(index, Op::ZExt) == nullptr || firstOperand(index)->type().bits() != 8)
    return {};
  Value* sum = firstOperand(index);
  const Number* addend = constantOf(sum, Op::Add);
  return addend != nullptr ? ExtendedByte{firstOperand(sum), addend->toSigned()}
                           : ExtendedByte{sum};
}

/// Whether some number in [least, most] is congruent to `value`.
bool hasCongruent(std::int64_t least, std::int64_t most, std::int64_t value, std::int64_t modulus) {
  return least + ((value - least) % modulus + modulus) % modulus <= most;
}

/// Whether the strides of a difference let it fall in [least, most].
bool stridesAllow(const SplitAddress& gap, std::int64_t least, std::int64_t most) {
  if (gap.terms.size() == 2 && gap.terms[0].scale == -gap.terms[1].scale) {
    const ExtendedByte plus = asExtendedByte(gap.terms[0].index);
    const ExtendedByte minus = asExtendedByte(gap.terms[1].index);
    const std::int64_t scale = gap.terms[0].scale;
    if (plus.byte != nullptr && plus.byte == minus.byte)
      return hasCongruent(least, most, gap.constant + (plus.addend - minus.addend) * scale,
                          std::gcd(scale * 256, addressSpace));
  }
  std::int64_t modulus = addressSpace;
  for (const ScaledIndex& term : gap.terms)
    modulus = std::gcd(modulus, term.scale);
  return hasCongruent(least, most, gap.constant, modulus);
}

/// Whether the ranges of its indices do.
bool rangesAllow(const SplitAddress& gap, std::int64_t least, std::int64_t most,
                 const Ranges& ranges) {
  for (const auto& [index, scale] : gap.terms) {
    const Range range = ranges.of(index);
    least -= std::max(range.signedMin() * scale, range.signedMax() * scale);
    most -= std::min(range.signedMin() * scale, range.signedMax() * scale);
  }
  return hasCongruent(least, most, gap.constant, addressSpace);
}

Location sourceOf(const Instruction& copy) {
  return {copy.operand(1), facts::sizeFrom(copy.operand(2))};
}

} // namespace

Location Location::of(const Instruction& access) {
  if (access.op() == Op::Load || access.op() == Op::Store)
    return {access.pointer(), static_cast<int>(access.accessType().size())};
  return {access.operand(0), facts::sizeFrom(access.operand(2))};
}

const Aliases::Resolved& Aliases::resolve(Value* pointer) const {
  const auto [place, isNew] = resolved_.try_emplace(pointer);
  Resolved& resolved = place->second;
  if (isNew) {
    const SplitAddress raw = splitAddress(pointer);
    resolved.address = {raw.base, raw.constant};
    if (const auto* fixed = raw.base->as<Number>())
      resolved.address = {nullptr, raw.constant + fixed->toSigned()};
    for (const ScaledIndex& term : raw.terms)
      addTerm(resolved.address.terms, resolved.address.constant, term);
    resolved.pointees = facts_->pointees(pointer, facts::Purpose::Dereference);
  }
  return resolved;
}

std::optional<int> Aliases::distance(Value* a, Value* b) const {
  if (split(a).base != split(b).base)
    return std::nullopt;
  const SplitAddress gap = difference(split(a), split(b));
  if (!gap.terms.empty())
    return std::nullopt;
  return static_cast<std::int16_t>(gap.constant);
}

bool Aliases::variesFrom(Value* pointer, const Block* block, const Dominators& dominators) const {
  const auto isComputedThere = [&](const Value* part) {
    const auto* instruction = part != nullptr ? part->as<Instruction>() : nullptr;
    // An erased part has a replacement somewhere, which this view of the pointer does not show.
    return instruction != nullptr &&
           (instruction->isErased() || dominators.dominates(block, instruction->block()));
  };
  return isComputedThere(split(pointer).base) ||
         std::ranges::any_of(split(pointer).terms, isComputedThere, &ScaledIndex::index);
}

bool Aliases::mayOverlap(Location a, Location b) const {
  const Resolved& first = resolve(a.pointer);
  const Resolved& second = resolve(b.pointer);
  if (!facts_->mayOverlap(first.pointees, a.size, second.pointees, b.size))
    return false;
  const auto isObject = [](const Value* base) {
    return base != nullptr && (base->is<Global>() ? base->as<Global>()->isDefined()
                                                  : match(base, Op::Alloca) != nullptr);
  };
  if (first.address.base != second.address.base)
    return !(isObject(first.address.base) && isObject(second.address.base)) &&
           !facts_->areKeptApart(a.pointer, b.pointer);
  const SplitAddress gap = difference(first.address, second.address);
  return stridesAllow(gap, 1 - b.size, a.size - 1) &&
         (ranges_ == nullptr || rangesAllow(gap, 1 - b.size, a.size - 1, *ranges_));
}

bool Aliases::mayRead(const Instruction& instruction, Location location) const {
  switch (instruction.op()) {
  case Op::Load: return mayOverlap(Location::of(instruction), location);
  case Op::MemCopy: return mayOverlap(sourceOf(instruction), location);
  case Op::Call: return facts_->mayRead(instruction, resolve(location.pointer).pointees);
  default: return false;
  }
}

bool Aliases::mayWrite(const Instruction& instruction, Location location) const {
  switch (instruction.op()) {
  case Op::Store:
  case Op::MemCopy:
  case Op::MemSet: return mayOverlap(Location::of(instruction), location);
  case Op::Call: return facts_->mayWrite(instruction, resolve(location.pointer).pointees);
  default: return false;
  }
}

} // namespace brisk
