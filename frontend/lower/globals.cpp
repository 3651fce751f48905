#include "frontend/lower/globals.h"

#include "frontend/check/constants.h"

namespace brisk::c {

namespace {

/// Adds the bits of a number to bytes in which they are still clear.
void deposit(std::span<std::uint8_t> bytes, const Initializer::Element& element,
             const mpz_class& value) {
  const BitField field = element.bitField.value_or(BitField{element.value->type.bits()});
  mpz_class bits = wrapUnsigned(value, field.width) << field.shift;
  for (std::uint64_t offset = element.offset; bits != 0; bits >>= 8)
    bytes[offset++] |= bits.get_ui() & 0xFF;
}

} // namespace

Global& Globals::operator[](const Symbol& symbol) {
  Global*& global = globals_[&symbol];
  if (global != nullptr)
    return *global;
  if (symbol.kind == SymbolKind::Function)
    global = &addFunction(symbol);
  else
    global = symbol.text ? &addText(symbol, *symbol.text) : &addObject(symbol);
  const bool isInlineDefinition = symbol.definition && symbol.isInlineOnly;
  global->linkage =
      symbol.isExternal && !isInlineDefinition ? Linkage::Exported : Linkage::Internal;
  global->segment = symbol.segment;
  global->location = symbol.where;
  return *global;
}

void Globals::fill(Variable& variable, const Initializer& initializer) {
  std::vector<std::uint8_t> bytes(initializer.size);
  std::vector<std::pair<Relocation, Value*>> addresses;
  for (const Initializer::Element& element : initializer.elements) {
    const StaticValue value = staticValue(*element.value).value_or(StaticValue{});
    deposit(bytes, element, value.base == nullptr ? value.offset : value.bank);
    if (value.base != nullptr)
      addresses.emplace_back(
          Relocation{static_cast<unsigned>(element.offset), value.part, value.isInteger},
          (*this)[*value.base].at(wrapSigned(value.offset, 16).get_si()));
  }
  variable.define(std::move(bytes));
  for (const auto& [relocation, address] : addresses)
    variable.addRelocation(relocation, address);
}

Variable& Globals::addTemplate(const Symbol& object, const Initializer& constants,
                               const Function& user) {
  Variable& variable = *module_.addVariable(nameOf(object) + ".initial", types(object.type));
  variable.setReadOnly();
  variable.location = object.where;
  // Code in a bank can count on seeing that bank.
  variable.segment = user.segment;
  fill(variable, constants);
  return variable;
}

Variable& Globals::addScratchByte(const Function& user) {
  Variable& variable = *module_.addVariable(user.name() + ".scratch", types.bytes(1));
  variable.location = user.location;
  variable.define();
  return variable;
}

Function& Globals::addFunction(const Symbol& symbol) {
  Signature signature = symbol.definition ? symbol.definition->signature : symbol.type.signature();
  signature.hasPrototype |= symbol.definition.has_value();
  Function& function = *module_.addFunction(nameOf(symbol), types(signature));
  function.set(Trait::NoReturn, symbol.isNoReturn);
  function.set(Trait::SignedResult, signature.result.isSigned() && signature.result.size() == 1);
  function.set(Trait::InlineHint, symbol.isInline);
  function.set(Trait::Unprototyped, !signature.hasPrototype);
  return function;
}

Variable& Globals::addObject(const Symbol& symbol) {
  // cc65 keeps register variables in zero page, where assembly can point through them.
  const bool isZeroPage =
      symbol.isZeroPageSymbol || symbol.isInZeroPageSegment || symbol.isRegister;
  Variable& variable =
      *module_.addVariable(nameOf(symbol), storageOf(symbol),
                           isZeroPage ? AddressSpace::ZeroPage : AddressSpace::General);
  variable.isVolatile = symbol.type.holdsVolatile();
  if (symbol.kind == SymbolKind::Automatic)
    variable.define();
  else
    variable.setReadOnly(symbol.type.qualifiers().isConst && !variable.isVolatile);
  return variable;
}

Variable& Globals::addText(const Symbol& symbol, const StringLiteral& text) {
  std::vector<std::uint8_t> bytes = text.bytes;
  bytes.push_back(0);
  Variable* unshared = nullptr;
  Variable*& variable = symbol.isWritableText ? unshared : texts_[{symbol.segment, bytes}];
  if (variable == nullptr) {
    variable = module_.addVariable(nameOf(symbol), types(symbol.type));
    variable->setReadOnly(!symbol.isWritableText);
    variable->define(std::move(bytes));
  }
  return *variable;
}

Type Globals::storageOf(const Symbol& object) {
  const std::uint64_t size = object.initializer ? object.initializer->size : object.type.size();
  if (object.type.isVoid())
    return types.bytes(size);
  const Type type = types(object.type);
  const std::uint64_t flexible = size - object.type.size();
  return flexible == 0 ? type : module_.context().types.structure({type, types.bytes(flexible)});
}

/// Only what has linkage gets a name without a dot, so none of those is ever taken.
std::string Globals::nameOf(const Symbol& symbol) {
  if (symbol.name.empty())
    return fmt::format("{}.{}", symbol.text ? "string" : "literal", ++unnamedCount_);
  if (symbol.enclosingFunction != nullptr)
    return fmt::format("{}.{}", symbol.enclosingFunction->name, symbol.name);
  return std::string(symbol.name);
}

} // namespace brisk::c
