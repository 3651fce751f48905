#include "transform/layout/columns.h"

#include <algorithm>
#include <set>
#include <utility>

namespace brisk::layout {
namespace {

/// Takes the constant out of an index where that costs nothing, so that neighbouring accesses
/// share a register. What is left of a byte index must still be a byte.
std::int64_t takeConstant(Sum& entry, int entries) {
  const std::int64_t low = std::max<std::int64_t>(entry.low(), 0) - entry.constant;
  const std::int64_t high = std::min<std::int64_t>(entry.high(), entries - 1) - entry.constant;
  const bool isFree = entries > 256 || entry.terms.empty() || (low >= 0 && high <= 255);
  return isFree ? std::exchange(entry.constant, 0) : 0;
}

/// As an i16. An index into at most 256 entries is computed in a byte, whatever it is made from.
Value* emitIndex(Builder& builder, const Sum& entry, int entries) {
  const bool isByteAlready = entry.constant == 0 && entry.terms.size() == 1 &&
                             entry.terms.front().scale == 1 && entry.low() >= 0 &&
                             entry.high() <= 255;
  return builder.resize(entry.emit(builder, entries > 256 || isByteAlready ? 16 : 8), 16);
}

} // namespace

Columns::Columns(const Plan& plan, Pointers pointers, Module& module)
    : plan_(plan), module_(module) {
  cutFields(pointers);
  readInitialisers();
}

void Columns::cutFields(Pointers pointers) {
  std::set<int> highBytes;
  for (const Access& access : plan_.region().accesses)
    if (pointers == Pointers::Whole && access.movesPointer()) {
      const Position position = plan_.positionOf(access.pointer);
      highBytes.insert(position.band->begin + position.byte + 1);
    }
  for (const Band& band : plan_.bands())
    for (int phase = band.begin; phase < std::min(band.begin + band.step, band.end); ++phase) {
      if (highBytes.contains(phase))
        ++columns_.rbegin()->second.width;
      else
        columns_[phase] = {phase - band.begin, 1};
    }
}

void Columns::readInitialisers() {
  bytes_.resize(plan_.rows() * plan_.stride());
  const std::vector<Value*>& objects = plan_.region().objects;
  for (unsigned object = 0; object < objects.size(); ++object) {
    const auto* variable = objects[object]->as<Variable>();
    if (variable == nullptr)
      continue;
    for (unsigned byte = 0; byte < variable->bytes().size(); ++byte)
      bytes_.at(plan_.placeOf(object, byte)) = variable->byteAt(byte);
    for (unsigned i = 0; i < variable->operandCount(); ++i) {
      Reference reference{variable->relocations()[i], variable->operand(i)};
      int offset = plan_.placeOf(object, reference.relocation.offset);
      if (reference.relocation.part == AddressPart::Whole) {
        reference.relocation.part = AddressPart::Low;
        references_.emplace(offset++, reference);
        reference.relocation.part = AddressPart::High;
      }
      references_.emplace(offset, reference);
    }
  }
}

int Columns::keyOf(const Position& position) const {
  return std::prev(columns_.upper_bound(position.band->begin + position.byte))->first;
}

int Columns::extentAt(const Pointer& pointer) const {
  const Position position = plan_.positionOf(pointer);
  const Column& column = columns_.at(keyOf(position));
  return std::min(column.first + column.width - position.byte,
                  position.band->end - plan_.phasesOf(pointer).first);
}

Value* Columns::addressOf(Builder& builder, const Pointer& pointer) {
  Position position = plan_.positionOf(pointer);
  Column& column = columns_.at(keyOf(position));
  if (column.variable == nullptr)
    column.variable = makeVariable(*position.band, column);
  const int entries = plan_.entriesOf(*position.band);
  const std::int64_t constant = takeConstant(position.entry, entries);
  Value* base = column.variable->at(constant * column.width + position.byte - column.first);
  if (position.entry.isZero())
    return base;
  const Type type = column.variable->valueType();
  return builder.gep(type.isArray() ? type.element() : type, base,
                     {emitIndex(builder, position.entry, entries)});
}

Variable* Columns::makeVariable(const Band& band, const Column& column) {
  Context& context = module_.context();
  const Type entry =
      column.width == 2 ? context.bytePointer() : context.types.integer(8 * column.width);
  const int entries = plan_.entriesOf(band);
  const std::vector<Value*>& objects = plan_.region().objects;
  const Value* largest = std::ranges::max(
      objects, {}, [](const Value* object) { return typeOfObject(object).size(); });
  const std::string name = largest->name().empty() ? "local" : largest->name();

  Variable* variable =
      module_.addVariable(fmt::format("{}.at{}", name, band.begin + column.first),
                          entries == 1 ? entry : context.types.array(entry, entries));
  variable->location = locationOf(largest);
  variable->setReadOnly(std::ranges::all_of(objects, isConstant));
  initialise(*variable, band, column);
  return variables_.emplace_back(variable);
}

void Columns::initialise(Variable& variable, const Band& band, const Column& column) const {
  std::vector<std::uint8_t> bytes(variable.valueType().size());
  std::map<unsigned, Reference> references;
  for (int row = 0; row < plan_.rows(); ++row)
    for (int phase = band.begin; phase < band.end; ++phase) {
      const auto [field, inField] = std::div(phase - band.begin, band.step);
      const int byte = inField - column.first;
      if (byte < 0 || byte >= column.width)
        continue;
      const int from = row * plan_.stride() + phase;
      const int to = (row * band.rowScale + field * band.fieldScale) * column.width + byte;
      bytes[to] = bytes_[from];
      if (references_.contains(from))
        references.emplace(to, references_.at(from));
    }
  if (references.empty() && !variable.isReadOnly() &&
      std::ranges::count(bytes, 0) == std::ssize(bytes))
    bytes.clear();
  variable.define(std::move(bytes));

  for (auto next = references.begin(); next != references.end();) {
    auto [relocation, address] = next->second;
    relocation.offset = next++->first;
    if (next != references.end() && next->first == relocation.offset + 1 &&
        relocation.part == AddressPart::Low && next->second.relocation.part == AddressPart::High &&
        next->second.address == address) {
      relocation.part = AddressPart::Whole;
      ++next;
    }
    variable.addRelocation(relocation, address);
  }
}

} // namespace brisk::layout
