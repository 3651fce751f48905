#include "analysis/constant_memory.h"

#include "ir/segments.h"

#include <algorithm>

namespace brisk {

namespace {

constexpr std::int64_t mostEntriesRead = 1024;

/// The first relocation that touches those bytes, or null.
const Relocation* relocationIn(const Variable& variable, std::int64_t offset, std::int64_t size) {
  const auto relocations = variable.relocations();
  const auto found = std::ranges::upper_bound(relocations, offset, {}, [](const Relocation& each) {
    return std::int64_t{each.offset + each.size()};
  });
  return found != relocations.end() && found->offset < offset + size ? &*found : nullptr;
}

std::uint64_t integerAt(const Variable& variable, std::int64_t offset, unsigned size) {
  std::uint64_t value = 0;
  while (size-- != 0)
    value = value << 8 | variable.byteAt(offset + size);
  return value;
}

std::int64_t lastOffsetFor(const Variable& variable, unsigned size) {
  return static_cast<std::int64_t>(variable.valueType().size()) - size;
}

} // namespace

const Variable* asConstantData(const Value* value) {
  const auto* variable = value->as<Variable>();
  const bool isConstant = variable != nullptr && variable->isDefined() && variable->isReadOnly() &&
                          !variable->isVolatile && !isNamedSegment(variable->segment) &&
                          variable->valueType().isSized();
  return isConstant ? variable : nullptr;
}

std::optional<long> lengthOfText(const Value* text) {
  const auto place = asGlobalOffset(text);
  const Variable* data = place ? asConstantData(place->global) : nullptr;
  if (data == nullptr || place->offset < 0)
    return std::nullopt;
  for (std::size_t end = place->offset;
       end < data->valueType().size() && relocationIn(*data, end, 1) == nullptr; ++end)
    if (data->byteAt(end) == 0)
      return end - place->offset;
  return std::nullopt;
}

Value* foldLoad(const Instruction& load, const Value* pointer) {
  const auto address = asGlobalOffset(pointer);
  const Variable* data = address ? asConstantData(address->global) : nullptr;
  return data != nullptr && !load.has(Flag::Volatile)
             ? readConstant(*data, address->offset, load.type())
             : nullptr;
}

Value* readConstant(const Variable& variable, std::int64_t offset, Type type) {
  const unsigned size = type.size();
  if (offset < 0 || offset > lastOffsetFor(variable, size) || size > 8)
    return nullptr;
  const Relocation* relocation = relocationIn(variable, offset, size);
  if (relocation == nullptr)
    return variable.module().context().number(type, integerAt(variable, offset, size));
  const bool isWhole = relocation->offset == offset && relocation->part == AddressPart::Whole;
  return isWhole && type.isPointer() ? variable.operand(relocation - variable.relocations().data())
                                     : nullptr;
}

Number* filledWith(Context& context, Type type, const Number& byte) {
  return context.number(type, (mpz_class(1) << (8 * type.size())) / 255 * byte.value());
}

Range rangeOfEntries(const Variable& variable, std::int64_t first, std::int64_t last,
                     std::int64_t stride, unsigned size) {
  const unsigned bits = 8 * size;
  if (first < 0)
    first = (first % stride + stride) % stride;
  last = std::min(last, lastOffsetFor(variable, size));
  if (first > last || (last - first) / stride >= mostEntriesRead || size > 8)
    return Range::full(bits);
  Range range = Range::empty(bits);
  for (std::int64_t offset = first; offset <= last; offset += stride) {
    if (relocationIn(variable, offset, size) != nullptr)
      return Range::full(bits);
    range = range.join(Range::constant(bits, integerAt(variable, offset, size)));
  }
  return range;
}

} // namespace brisk
