#include "frontend/lower/initialization.h"

#include "frontend/check/constants.h"
#include "frontend/lower/expressions.h"
#include "frontend/lower/places.h"

namespace brisk::c {

namespace {

/// From this many constants on, copying an initialiser takes fewer bytes than storing each.
constexpr std::size_t fewestCopiedElements = 9;

bool coversWhole(const Initializer& initializer) {
  std::uint64_t covered = 0;
  for (const Initializer::Element& element : initializer.elements)
    if (!element.bitField && element.offset == covered)
      covered += element.value->type.size();
  return covered == initializer.size;
}

/// Arithmetic on an address as an integer is left to run time, where it carries and extends
/// exactly.
bool suitsTemplate(const Expr& element) {
  const auto known = staticValue(element);
  return known && !known->isInteger;
}

/// The elements that a constant template can hold. An element inside a struct that another gives
/// whole must be stored after it, so then there are none.
Initializer constantPart(const Initializer& initializer) {
  Initializer constants{.size = initializer.size};
  for (const Initializer::Element& element : initializer.elements) {
    if (element.value->type.isRecord())
      return {};
    if (suitsTemplate(*element.value))
      constants.elements.push_back(element);
  }
  return constants;
}

} // namespace

void initializeLocal(FunctionState& f, const Symbol& object) {
  const Initializer& initializer = object.initializer.value();
  const Place whole{f.locals.storageOf(object), object.type};
  const Initializer constants = constantPart(initializer);
  const bool isCopied = constants.elements.size() >= fewestCopiedElements;
  Instruction* start = nullptr;
  if (isCopied)
    start = f.builder.memCopy(whole.address, &f.globals.addTemplate(object, constants, f.function),
                              f.builder.word(initializer.size));
  else if (!coversWhole(initializer))
    start =
        f.builder.memSet(whole.address, f.builder.integer(8, 0), f.builder.word(initializer.size));
  if (start != nullptr)
    start->set(Flag::Volatile, whole.type.holdsVolatile());

  for (const auto& [offset, bitField, element] : initializer.elements) {
    if (isCopied && suitsTemplate(*element))
      continue;
    const CType type = element->type.with({.isVolatile = whole.type.holdsVolatile()});
    const Place part{f.builder.offset(whole.address, f.builder.word(offset)), type, bitField};
    if (type.isRecord())
      copyRecord(f, part, *element);
    else
      store(f, part, valueOf(f, *element));
  }
}

} // namespace brisk::c
