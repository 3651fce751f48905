#include "frontend/check/constants.h"
#include "frontend/lower/function_lowering.h"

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

FunctionLowering::Place FunctionLowering::place(const Expr& expression) {
  const Located located(builder_, expression.where);
  if (const auto* reference = expression.as<Reference>())
    return {storageOf(*reference->symbol), expression.type};
  if (const auto* dereference = expression.as<Dereference>())
    return {value(*dereference->pointer), expression.type};
  if (const auto* access = expression.as<MemberAccess>())
    return memberPlace(*access, expression.type);
  if (const auto* literal = expression.as<CompoundLiteral>()) {
    initialize(*literal->object);
    return {storageOf(*literal->object), expression.type};
  }
  return {expression.as<Registers>() != nullptr ? nullptr : value(expression), expression.type};
}

FunctionLowering::Place FunctionLowering::memberPlace(const MemberAccess& access, CType type) {
  const Place record = place(*access.record);
  const Member& member = *access.member;
  if (member.bitField || record.type.record().isUnion)
    return {builder_.offset(record.address, word(member.offset)), type, member.bitField};
  const Type structure = types_(record.type);
  return {builder_.gep(structure, record.address, {word(0), word(types_.indexOf(member))}), type};
}

Value* FunctionLowering::storageOf(const Symbol& object) {
  if (object.kind != SymbolKind::Automatic || object.needsLabel)
    return &globals_[object];
  Value*& storage = locals_[&object];
  if (storage == nullptr) {
    const Located located(builder_, object.where);
    storage = builder_.local(types_(object.type));
    storage->setName(std::string(object.name));
  }
  return storage;
}

Value* FunctionLowering::load(const Place& from) {
  if (from.address == nullptr)
    return getRegisters(types_(from.type));
  const auto& field = from.bitField;
  Instruction* bits = builder_.load(
      field ? builder_.integerType(field->byteCount() * 8) : types_(from.type), from.address);
  bits->set(Flag::Volatile, from.type.holdsVolatile());
  return field ? extendField(bits, *field, from.type) : bits;
}

/// The value of a field that lies in `bits`, as its declared type.
Value* FunctionLowering::extendField(Value* bits, BitField field, CType type) {
  const unsigned above = bits->type().bits() - field.shift - field.width;
  const auto shifted = [&](Op op, unsigned count) {
    return count == 0 ? bits : builder_.binaryWith(op, bits, count);
  };
  if (type.isSigned()) {
    bits = shifted(Op::Shl, above);
    bits = shifted(Op::AShr, above + field.shift);
  } else {
    bits = shifted(Op::LShr, field.shift);
    if (above != 0)
      bits = builder_.binaryWith(Op::And, bits, (mpz_class(1) << field.width) - 1);
  }
  return builder_.resize(bits, type.bits(), type.isSigned());
}

Value* FunctionLowering::store(const Place& to, Value* scalar, bool isIncrement) {
  if (to.address == nullptr) {
    setRegisters(scalar, to.type);
    return scalar;
  }
  Instruction* written =
      builder_.store(to.address, to.bitField ? mergeField(to, *to.bitField, scalar) : scalar);
  written->set(Flag::Volatile, to.type.holdsVolatile());
  written->set(Flag::Increment, isIncrement && !to.bitField);
  return to.bitField ? extendField(scalar, {to.bitField->width}, to.type) : scalar;
}

/// The bytes that hold a field, with `scalar` in its place.
Value* FunctionLowering::mergeField(const Place& place, BitField field, Value* scalar) {
  const unsigned width = field.byteCount() * 8;
  Value* bits = builder_.resize(scalar, width);
  if (field.width == width)
    return bits;
  if (field.shift != 0)
    bits = builder_.binaryWith(Op::Shl, bits, field.shift);
  const mpz_class mask = ((mpz_class(1) << field.width) - 1) << field.shift;
  bits = builder_.binaryWith(Op::And, bits, mask);
  Instruction* old = builder_.load(bits->type(), place.address);
  old->set(Flag::Volatile, place.type.holdsVolatile());
  return builder_.binary(Op::Or, builder_.binaryWith(Op::And, old, ~mask), bits);
}

void FunctionLowering::copy(const Place& to, const Expr& record) {
  Value* from = value(record);
  if (to.type.size() != 0)
    builder_.memCopy(to.address, from, word(to.type.size()))
        ->set(Flag::Volatile, to.type.holdsVolatile() || readsVolatile(record));
}

Value* FunctionLowering::temporaryCopy(const Expr& record) {
  Value* temporary = builder_.local(types_(record.type));
  copy({temporary, record.type}, record);
  return temporary;
}

void FunctionLowering::initialize(const Symbol& object) {
  const Initializer& initializer = object.initializer.value();
  const Place whole{storageOf(object), object.type};
  const Initializer constants = constantPart(initializer);
  const bool isCopied = constants.elements.size() >= fewestCopiedElements;
  Instruction* start = nullptr;
  if (isCopied)
    start = builder_.memCopy(whole.address, &globals_.addTemplate(object, constants, function_),
                             word(initializer.size));
  else if (!coversWhole(initializer))
    start = builder_.memSet(whole.address, builder_.integer(8, 0), word(initializer.size));
  if (start != nullptr)
    start->set(Flag::Volatile, whole.type.holdsVolatile());

  for (const auto& [offset, bitField, element] : initializer.elements) {
    if (isCopied && suitsTemplate(*element))
      continue;
    const CType type = element->type.with({.isVolatile = whole.type.holdsVolatile()});
    const Place part{builder_.offset(whole.address, word(offset)), type, bitField};
    if (type.isRecord())
      copy(part, *element);
    else
      store(part, value(*element));
  }
}

} // namespace brisk::c
