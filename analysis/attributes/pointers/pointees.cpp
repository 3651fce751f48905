#include "analysis/attributes/pointers/pointees.h"

#include "analysis/attributes/framework/lattices.h"
#include "analysis/attributes/framework/position.h"
#include "ir/address.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace brisk::facts {

namespace {

/// What one getelementptr adds: one of `bounded`, plus any multiple of `stride`.
struct Displacement {
  Offsets bounded;
  int stride = 0;

  [[nodiscard]] bool isForwards() const { return stride == 0 && bounded.low >= 0; }
};

/// The subscript of a member array of arrays that selected the row which `gep` subscripts, or null.
const Instruction* rowSubscriptOf(const Instruction& gep) {
  const Instruction* outer = match(gep.operand(0), Op::Gep);
  const auto* first = gep.operand(1)->as<Number>();
  if (outer == nullptr || !gep.elementType().isArray() || first == nullptr || !first->isZero() ||
      offsetOf(*outer).selected != gep.elementType())
    return nullptr;
  return outer->has(Flag::Inside) || rowSubscriptOf(*outer) != nullptr ? outer : nullptr;
}

/// Rows may be walked flat, but all of a member's subscripts together stay inside it. So this
/// moves `last` back to the first of them.
Displacement displacementOf(const Instruction*& last, bool mayBePastEnd) {
  AddressOffset offset = offsetOf(*last);
  while (const Instruction* row = last->has(Flag::Inside) ? nullptr : rowSubscriptOf(*last)) {
    const AddressOffset more = offsetOf(*row);
    offset.constant += more.constant;
    offset.terms.insert(offset.terms.end(), more.terms.begin(), more.terms.end());
    last = row;
  }
  const Instruction& gep = *last;
  const int constant = static_cast<std::int16_t>(offset.constant);
  int stride = 0;
  for (const ScaledIndex& term : offset.terms)
    stride = std::gcd(stride, static_cast<int>(term.scale));
  if (stride == 0 || constant < 0 || !gep.has(Flag::Inside))
    return {Offsets::at(constant), stride};
  const int limit = static_cast<int>(gep.elementType().size()) - (mayBePastEnd ? 0 : 1);
  return {Offsets::upTo(constant % stride, limit, stride)};
}

void displace(Pointees& pointees, const Displacement& by) {
  for (auto& [object, offsets] : pointees.targets)
    offsets = (offsets + by.bounded + Offsets::multiples(by.stride, object->period))
                  .modulo(object->period);
}

/// Drops the offsets from which an access `distance` further on would leave the object, such as
/// the end of a member array. Left in, they would wrap round and spoil the stride.
void keepInside(Pointees& pointees, int distance) {
  for (auto& [object, offsets] : pointees.targets)
    if (object->isOnePeriod && !offsets.isSingle() && object->period % offsets.step != 0)
      offsets = offsets.clipped(0, object->period - 1 - distance).value_or(offsets);
}

} // namespace

Pointees Pointees::into(const Object& object, int offset) {
  return {{{&object, Offsets::at(offset).modulo(object.period)}}};
}

Pointees Pointees::shiftedBy(const Offsets& distances) const {
  Pointees shifted = *this;
  displace(shifted, {distances});
  return shifted;
}

Pointees Pointees::steppedBy(int step) const {
  Pointees stepped = *this;
  displace(stepped, {{}, step});
  return stepped;
}

bool Pointees::join(const Pointees& other) {
  if (isUnknown || other.isUnknown)
    return assign(*this, worst());
  bool changed = assign(mayBeNull, mayBeNull || other.mayBeNull);
  changed |= assign(mayBeOutside, mayBeOutside || other.mayBeOutside);
  const auto numberOf = [](const Pointee& target) { return target.object->number; };
  for (const Pointee& target : other.targets) {
    const auto place = std::ranges::lower_bound(targets, numberOf(target), {}, numberOf);
    if (place != targets.end() && place->object == target.object) {
      changed |=
          assign(place->offsets, place->offsets.widened(target.offsets, target.object->period));
    } else {
      targets.insert(place, target);
      changed = true;
    }
  }
  return changed;
}

const Value* baseOf(const Value* pointer) {
  while (const Instruction* gep = match(pointer, Op::Gep))
    pointer = gep->operand(0);
  return pointer;
}

const Value* rootOf(const Value* pointer) {
  constexpr std::size_t searchLimit = 32;
  const Value* root = nullptr;
  std::vector<const Value*> bases{baseOf(pointer)};
  for (std::size_t next = 0; next < bases.size(); ++next) {
    const Value* base = bases[next];
    if (const auto* address = base->as<Address>())
      base = address->base();
    const Instruction* merge =
        match(base, Op::Phi) ? match(base, Op::Phi) : match(base, Op::Select);
    if (merge == nullptr && root != nullptr && root != base)
      return nullptr;
    if (merge == nullptr) {
      root = base;
      continue;
    }
    for (const Value* input : merge->operands())
      if (input->type().isPointer() && !std::ranges::contains(bases, baseOf(input)))
        bases.push_back(baseOf(input));
    if (bases.size() > searchLimit)
      return nullptr;
  }
  return root;
}

std::optional<Pointees> evidentPointees(const Objects& objects, const Value* base) {
  if (const auto* number = base->as<Number>())
    return number->isZero() ? Pointees::null() : Pointees::outside();
  if (base->is<Undefined>())
    return Pointees::null();
  if (!base->type().isPointer())
    return Pointees::outside();
  const std::optional<GlobalOffset> address = asGlobalOffset(base);
  if (!address && match(base, Op::Alloca) == nullptr)
    return std::nullopt;
  const Object* object = objects.find(address ? address->global : base);
  return object != nullptr ? Pointees::into(*object, address ? address->offset : 0)
                           : Pointees::worst();
}

Pointees followOffsets(Pointees base, const Value* pointer, Purpose purpose) {
  const bool isUsedAsAddress = purpose == Purpose::Dereference || pointer != baseOf(pointer);
  if (isUsedAsAddress && baseOf(pointer)->is<Number>())
    return Pointees::outside();
  bool mayBePastEnd = purpose == Purpose::Value;
  SmallVector<Displacement, 2> steps;
  while (const Instruction* gep = match(pointer, Op::Gep)) {
    steps.push_back(displacementOf(gep, mayBePastEnd));
    pointer = gep->operand(0);
    mayBePastEnd |= !steps.back().isForwards();
  }
  if (!mayBePastEnd)
    keepInside(base, std::transform_reduce(steps.begin(), steps.end(), 0, std::plus{},
                                           [](const Displacement& by) { return by.bounded.low; }));
  std::ranges::for_each(std::views::reverse(steps),
                        [&](const Displacement& by) { displace(base, by); });
  return base;
}

std::string describe(const Pointees& pointees) {
  if (pointees.isUnknown)
    return "anything";
  std::vector<std::string> parts;
  parts.reserve(pointees.targets.size() + 1);
  for (const auto& [object, offsets] : pointees.targets)
    parts.push_back(describe(*object->value) +
                    (offsets == Offsets{} ? "" : '+' + describe(offsets)));
  if (pointees.mayBeOutside || pointees.mayBeNull)
    parts.emplace_back(pointees.mayBeOutside ? "shared memory" : "null");
  return parts.empty() ? "nothing" : fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace brisk::facts
