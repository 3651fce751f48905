#include "analysis/attributes/values/contents.h"

#include "analysis/attributes/program.h"
#include "analysis/attributes/values/exposure.h"
#include "analysis/constant_memory.h"

#include <fmt/format.h>

namespace brisk::facts {

namespace {

constexpr int largestScalar = 8;

/// The variable whose initialiser the field starts from. Other memory starts as anything.
const Variable* initialisedBy(const Field& field) {
  const auto* variable = field.object->value->as<Variable>();
  const bool isUsable = variable != nullptr && variable->valueType().isSized() &&
                        field.footprint.size <= largestScalar &&
                        // Start-up code leaves zero page as it finds it.
                        !variable->isZeroPage() && variable->segment != "ZEROPAGE";
  return isUsable ? variable : nullptr;
}

/// Every offset in the variable at which the field may start, as a few strided runs.
std::vector<Offsets> placesOf(const Field& field, const Variable& variable) {
  const int last = static_cast<int>(variable.valueType().size()) - field.footprint.size;
  const Offsets& starts = field.footprint.starts;
  std::vector<Offsets> runs;
  if (field.object->period > last) {
    if (const std::optional<Offsets> inside = starts.clipped(0, last))
      runs.push_back(*inside);
    return runs;
  }
  for (int start = starts.low; start <= starts.high; start += std::max(starts.step, 1))
    runs.push_back(Offsets::upTo(start, last, field.object->period));
  return runs;
}

AnyRange initialValue(const Field& field, const AnyRange& /*kind*/) {
  const Variable* variable = initialisedBy(field);
  if (variable == nullptr)
    return AnyRange::worst();
  const int size = field.footprint.size;
  if (!variable->hasInitialiser())
    return AnyRange(Range::constant(8 * size, 0));
  AnyRange range;
  for (const auto [low, high, step] : placesOf(field, *variable))
    range.join(AnyRange(rangeOfEntries(*variable, low, high, std::max(step, 1), size)));
  return range == AnyRange{} ? AnyRange::worst() : range;
}

Constants initialValue(const Field& field, const Constants& /*kind*/) {
  const Variable* variable = initialisedBy(field);
  if (variable == nullptr)
    return Constants::worst();
  Context& context = variable->module().context();
  const int size = field.footprint.size;
  const Type type = size == 2 ? context.bytePointer() : context.types.integer(8 * size);
  if (!variable->hasInitialiser())
    return {{context.number(type, 0)}};
  Constants constants;
  for (const auto [low, high, step] : placesOf(field, *variable)) {
    for (int offset = low; offset <= high && !constants.isAny; offset += std::max(step, 1)) {
      Value* initial = readConstant(*variable, offset, type);
      constants.join(initial != nullptr ? Constants{{initial}} : Constants::worst());
    }
  }
  return constants.members.empty() ? Constants::worst() : constants;
}

std::string spell(const AnyRange& state) {
  const std::optional<Range>& range = state.proper();
  if (!range)
    return {};
  const Bounds bounds = range->toBounds().value_or(Bounds{range->signedMin(), range->signedMax()});
  return fmt::format("{}..{}", bounds.min, bounds.max);
}

std::string spell(const Constants& constants) {
  std::vector<std::string> parts;
  for (const Value* member : constants.members)
    if (std::string part = describe(*member); !std::ranges::contains(parts, part))
      parts.push_back(std::move(part));
  return fmt::format("{}", fmt::join(parts, ", "));
}

} // namespace

AnyRange::AnyRange(const Range& range) : isFull_(!range.isEmpty() && range.isFull()) {
  if (!range.isEmpty() && !isFull_)
    range_ = range;
}

AnyRange AnyRange::worst() { return AnyRange(Range::full(8)); }

Range AnyRange::ofWidth(unsigned bits) const {
  if (!range_ && !isFull_)
    return Range::empty(bits);
  return range_ && range_->bits() == bits ? *range_ : Range::full(bits);
}

bool AnyRange::join(const AnyRange& other) {
  if (other == AnyRange{})
    return false;
  if (other.isFull_)
    return assign(*this, worst());
  return assign(*this, AnyRange(ofWidth(other.range_->bits()).join(*other.range_)));
}

template <Lattice L>
void Holding<L>::update(Solver& solver) {
  if (std::exchange(hasStarted_, true) || this->position().kind != Position::Kind::Field)
    return;
  const Field& field = solver.program().fields->at(this->position());
  if (isInitialValueRead(solver, field))
    this->weaken(solver, initialValue(field, L{}));
}

template <Lattice L>
std::string Holding<L>::describe(const Program& /*program*/) const {
  return spell(this->assumed());
}

template class Holding<AnyRange>;
template class Holding<Constants>;

Constants convertedTo(Type type, const Constants& constants, Context& context) {
  Constants converted{{}, constants.isAny};
  for (Value* member : constants.members) {
    if (const auto* number = member->as<Number>())
      converted.join({{context.number(type, number->value())}});
    else
      converted.join(type.isPointer() ? Constants{{member}} : Constants::worst());
  }
  return converted;
}

} // namespace brisk::facts
