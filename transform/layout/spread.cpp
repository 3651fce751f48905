#include "transform/layout/region.h"

#include <utility>

namespace brisk::layout {
namespace {

/// For each holder, the least size of the spread elements that it may address, or 0.
std::vector<int> roomOfHolders(const Region& region) {
  std::vector<int> room(region.holders.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [use, pointer, holder] : region.transfers) {
      const auto spread =
          pointer.object ? region.spread.find(*pointer.object) : region.spread.end();
      const int size = spread != region.spread.end() ? spread->second
                       : pointer.holder              ? room[*pointer.holder]
                                                     : 0;
      if (size != 0 && (room[holder] == 0 || size < room[holder])) {
        room[holder] = size;
        changed = true;
      }
    }
  }
  return room;
}

} // namespace

std::optional<Region> spreadOut(const Region& original, int stride) {
  Region region = original;
  for (unsigned object = 0; object < region.objects.size(); ++object) {
    const Type type = typeOfObject(region.objects[object]);
    if (const int size = innermostElement(type).size(); type.isArray() && size < stride)
      region.spread[object] = size;
  }
  if (region.spread.empty() || region.spread.size() == region.objects.size())
    return std::nullopt;

  const std::vector<int> room = roomOfHolders(region);
  bool isSound = true;
  // Only the start of an element may be kept, and only that element reached from there.
  const auto rescale = [&](Pointer& pointer, std::int64_t reach) {
    Sum& offset = pointer.offset;
    if (pointer.holder && room[*pointer.holder] != 0)
      isSound = isSound && offset.low() >= 0 &&
                (reach == 0 ? offset.isZero() : offset.high() + reach <= room[*pointer.holder]);
    if (!pointer.object || !region.spread.contains(*pointer.object))
      return;
    const int size = region.spread[*pointer.object];
    const std::int64_t byte = offset.constant - floorDivide(offset.constant, size) * size;
    offset.constant -= byte;
    isSound =
        isSound && offset.isMultipleOf(size) && (reach == 0 ? byte == 0 : byte + reach <= size);
    Sum spaced{byte};
    spaced.add(offset.dividedBy(size), stride);
    offset = spaced;
  };
  for (Transfer& transfer : region.transfers)
    rescale(transfer.pointer, 0);
  for (Comparison& comparison : region.comparisons) {
    isSound = isSound && comparison.instruction->op() != Op::PtrDiff;
    rescale(comparison.a, 0);
    rescale(comparison.b, 0);
  }
  for (Access& access : region.accesses) {
    const auto spread =
        access.pointer.object ? region.spread.find(*access.pointer.object) : region.spread.end();
    if (spread != region.spread.end() && access.instruction->op() == Op::MemSet &&
        access.size.isMultipleOf(spread->second)) {
      // It fills the gaps too.
      const Sum elements = std::exchange(access.size, {}).dividedBy(spread->second);
      access.size.add(elements, stride);
      rescale(access.pointer, 0);
    } else {
      rescale(access.pointer, access.isLoan() ? INT16_MAX : access.size.high());
    }
  }
  return isSound ? std::optional(std::move(region)) : std::nullopt;
}

} // namespace brisk::layout
