#include "frontend/types/layout.h"

#include "ir/constant.h"

#include <algorithm>
#include <utility>

namespace brisk::c {

namespace {

std::uint64_t roundUp(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Debian's cc65 packs bit-fields into 16-bit units that no field straddles. Its git head lets them
/// run on from byte to byte. So do `long` ones, which Debian's lacks. The last unit of a struct
/// takes only the bytes that it uses.
std::uint64_t placeInSequence(std::vector<Member>& members, Flavour flavour) {
  const unsigned unit = flavour == Flavour::Debian ? 16 : 8;
  std::uint64_t runStart = 0; // In bytes.
  std::uint64_t bitsInRun = 0;
  for (Member& member : members) {
    const unsigned width = member.bitField ? member.bitField->width : 0;
    const bool straddles =
        flavour == Flavour::Debian && member.type.bits() <= unit && bitsInRun % unit + width > unit;
    const bool exceedsWidestInteger = bitsInRun % 8 + width > 64;
    if (width == 0 || straddles || exceedsWidestInteger)
      runStart += roundUp(std::exchange(bitsInRun, 0), unit) / 8;
    member.offset = runStart + bitsInRun / 8;
    if (member.bitField)
      member.bitField->shift = bitsInRun % 8;
    else
      runStart += member.type.size();
    bitsInRun += width;
  }
  return runStart + roundUp(bitsInRun, 8) / 8;
}

std::uint64_t largestOf(const std::vector<Member>& members) {
  std::uint64_t size = 0;
  for (const Member& member : members)
    if (!member.bitField || !member.name.empty())
      size = std::max(size, member.type.size());
  return size;
}

} // namespace

void layOut(Record& record, Flavour flavour) {
  record.size =
      record.isUnion ? largestOf(record.members) : placeInSequence(record.members, flavour);
  for (const Member& member : record.members) {
    CType inner = member.type;
    while (inner.isArray())
      inner = inner.element();
    record.hasConstMember |=
        inner.qualifiers().isConst || (inner.isRecord() && inner.record().hasConstMember);
    record.hasVolatileMember |= inner.holdsVolatile();
    record.hasFlexibleArray |= member.type.isRecord()
                                   ? member.type.record().hasFlexibleArray
                                   : member.type.isArray() && !member.type.count();
    record.depth = std::max(record.depth, member.type.depth() + 1);
  }
  record.isComplete = true;
}

void layOut(Arithmetic& enumeration, const mpz_class& lowest, const mpz_class& highest,
            Flavour flavour) {
  const bool isSigned = lowest < 0 || (flavour == Flavour::Debian && highest <= 0x7FFF);
  const auto fitsIn = [&](unsigned bits) {
    const auto wrap = isSigned ? wrapSigned : wrapUnsigned;
    return wrap(lowest, bits) == lowest && wrap(highest, bits) == highest;
  };
  if (flavour == Flavour::Head && fitsIn(8))
    enumeration.rank = Rank::Char;
  else
    enumeration.rank = fitsIn(16) ? Rank::Int : Rank::Long;
  enumeration.isSigned = isSigned;
  enumeration.hasNegativeEnumerator = lowest < 0;
  enumeration.isComplete = true;
}

} // namespace brisk::c
