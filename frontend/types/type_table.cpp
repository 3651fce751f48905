#include "frontend/types/type_table.h"

#include <algorithm>

namespace brisk::c {

namespace {

/// Unsigned and signed, by rank.
constexpr auto arithmeticNames = std::to_array<std::array<const char*, 2>>({
    {"_Bool", "_Bool"},
    {"unsigned char", "signed char"},
    {"unsigned short", "short"},
    {"unsigned int", "int"},
    {"unsigned long", "long"},
    {"unsigned long long", "long long"},
    {"float", "float"},
    {"double", "double"},
    {"long double", "long double"},
});

/// As in cc65, one enum is as good as another of its size.
bool areCompatibleArithmetic(const Arithmetic& a, const Arithmetic& b) {
  return a.rank == b.rank && a.isSigned == b.isSigned;
}

bool areCompatibleFunctions(const Signature& a, const Signature& b) {
  if (!areCompatible(a.result, b.result) || a.isVariadic != b.isVariadic)
    return false;
  const auto takesNothing = [](const Signature& signature) {
    return signature.hasPrototype && signature.parameters.empty();
  };
  if (a.convention != b.convention && !takesNothing(a) && !takesNothing(b))
    return false;
  if (a.hasPrototype && b.hasPrototype)
    return std::ranges::equal(a.parameters, b.parameters, areCompatible);
  // A call without a prototype passes promoted arguments.
  return std::ranges::none_of((a.hasPrototype ? a : b).parameters, [](CType parameter) {
    return parameter.isInteger() && parameter.size() == 1;
  });
}

/// ISO C allows this only between files, but cc65 allows it anywhere, and projects rely on that.
bool areUntaggedTwins(Record& a, const Record& b) {
  const auto areAlike = [](const Member& first, const Member& second) {
    const auto widthOf = [](const Member& member) {
      return member.bitField.value_or(BitField{}).width;
    };
    return first.name == second.name && first.offset == second.offset &&
           widthOf(first) == widthOf(second) && areCompatible(first.type, second.type);
  };
  if (a.tag.empty() && b.tag.empty() && a.isUnion == b.isUnion && !a.twins.contains(&b) &&
      std::ranges::equal(a.members, b.members, areAlike))
    a.twins.insert(&b);
  return a.twins.contains(&b);
}

} // namespace

bool areCompatible(CType a, CType b) {
  if (!a.isValid() || !b.isValid())
    return true;
  if (a.qualifiers() != b.qualifiers())
    return false;
  if (a.sharesShapeWith(b))
    return true;
  if (a.isArithmetic() && b.isArithmetic())
    return areCompatibleArithmetic(a.arithmetic(), b.arithmetic());
  if (a.isPointer() && b.isPointer())
    return areCompatible(a.pointee(), b.pointee());
  if (a.isArray() && b.isArray())
    return (!a.count() || !b.count() || a.count() == b.count()) &&
           areCompatible(a.element(), b.element());
  if (a.isRecord() && b.isRecord())
    return areUntaggedTwins(a.record(), b.record());
  return a.isFunction() && b.isFunction() && areCompatibleFunctions(a.signature(), b.signature());
}

TypeTable::TypeTable() {
  void_ = add({Void{}});
  plainChars_ = {add({Arithmetic{"char", Rank::Char, false}}),
                 add({Arithmetic{"char", Rank::Char, true}})};
  for (const auto& [unsignedName, signedName] : arithmeticNames) {
    const auto rank = static_cast<Rank>(arithmetic_.size());
    arithmetic_.push_back({add({Arithmetic{unsignedName, rank, false}}),
                           add({Arithmetic{signedName, rank, rank != Rank::Bool}})});
  }
}

CType TypeTable::arithmetic(Rank rank, bool isSigned) const {
  return arithmetic_[static_cast<std::size_t>(rank)][isSigned ? 1 : 0];
}

CType TypeTable::pointerTo(CType pointee) {
  const unsigned depth = pointee.isRecord() ? 1 : pointee.depth() + 1;
  return pointee.isValid() ? add({Pointer{pointee}, depth, pointee.partCount() + 1}) : pointee;
}

CType TypeTable::arrayOf(CType element, std::optional<std::uint64_t> count) {
  if (!element.isValid())
    return element;
  return add({Array{element.unqualified(), count}, element.depth() + 1, element.partCount() + 1})
      .with(element.qualifiers());
}

CType TypeTable::function(Signature signature) {
  if (!signature.result.isValid() || !std::ranges::all_of(signature.parameters, &CType::isValid))
    return {};
  unsigned depth = signature.result.depth();
  std::uint64_t partCount = signature.result.partCount();
  for (const CType parameter : signature.parameters) {
    depth = std::max(depth, parameter.depth());
    partCount += parameter.partCount();
  }
  return add({std::move(signature), depth + 1, partCount + 1});
}

CType TypeTable::newRecord(std::string_view tag, bool isUnion) {
  return add({Record{.tag = tag, .isUnion = isUnion}});
}

CType TypeTable::newEnum(std::string_view tag) {
  const std::string name = "enum " + std::string(tag.empty() ? "<unnamed>" : tag);
  return add({Arithmetic{.name = name, .isEnum = true, .isComplete = false}});
}

CType TypeTable::promoted(CType type, std::optional<BitField> field) const {
  if (!type.isInteger())
    return type.unqualified();
  const unsigned width = field ? field->width : type.bits();
  if (width < intType().bits())
    return intType();
  return arithmetic(width == intType().bits() ? Rank::Int : type.arithmetic().rank,
                    type.isSigned());
}

CType TypeTable::common(CType a, CType b) const {
  if (a.arithmetic().rank < b.arithmetic().rank)
    std::swap(a, b);
  // Each integer rank from `int` up is wider than the one below, so it holds all its values.
  return a.arithmetic().rank == b.arithmetic().rank && a.isSigned() ? b : a;
}

CType TypeTable::composite(CType a, CType b) {
  if (a.sharesShapeWith(b) || !b.isValid())
    return a;
  if (a.isPointer())
    return pointerTo(composite(a.pointee(), b.pointee())).with(a.qualifiers());
  if (a.isArray())
    return arrayOf(composite(a.element(), b.element()), a.count() ? a.count() : b.count());
  if (!a.isFunction())
    return a;
  const Signature& first = a.signature();
  const Signature& second = b.signature();
  Signature merged = first.hasPrototype ? first : second;
  merged.result = composite(first.result, second.result);
  if (first.hasPrototype && second.hasPrototype)
    for (std::size_t index = 0; index < merged.parameters.size(); ++index)
      merged.parameters[index] = composite(first.parameters[index], second.parameters[index]);
  return function(std::move(merged));
}

CType TypeTable::add(Shape shape) { return CType(&shapes_.emplace_back(std::move(shape))); }

} // namespace brisk::c
