#include "transform/layout/plan.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace brisk::layout {
namespace {

constexpr int mostPages = 3;

Phases exactly(int phase) { return {phase, phase}; }

Phases join(Phases a, Phases b) {
  return {std::min(a.first, b.first), std::max(a.last, b.last),
          std::gcd(std::gcd(a.step, b.step), a.first - b.first)};
}

Obstacle unknownField(const Value* user) {
  return {locationOf(user), "this pointer may be anywhere within an element"};
}

/// The end of the array of bytes that `offset` lies in, or 0.
int endOfBytes(Type type, int offset) {
  if (type.isArray() && type.element().isInteger() && type.element().size() == 1)
    return type.size();
  for (std::size_t i = type.isStruct() ? type.members().size() : 0; i-- > 0;)
    if (const int start = type.offsetOf(i); start <= offset) {
      const int end = endOfBytes(type.members()[i], offset - start);
      return end != 0 ? start + end : 0;
    }
  return 0;
}

} // namespace

Plan::Plan(const Region& region, int stride)
    : region_(&region), stride_(stride), starts_(region.objects.size()),
      holders_(region.holders.size()) {}

std::expected<Plan, Obstacle> Plan::make(const Region& region, int stride) {
  Plan plan(region, stride);
  if (auto obstacle = plan.findPhases())
    return std::unexpected(*obstacle);
  plan.placeObjects();
  if (auto obstacle = plan.findBands())
    return std::unexpected(*obstacle);
  for (const Access& access : region.accesses)
    if (auto obstacle = plan.checkAccess(access))
      return std::unexpected(*obstacle);
  for (const Comparison& comparison : region.comparisons)
    if (auto obstacle = plan.checkComparison(comparison))
      return std::unexpected(*obstacle);
  plan.findBias();
  return plan;
}

std::optional<Phases>& Plan::baseOf(const Pointer& pointer) {
  return pointer.object ? starts_[*pointer.object] : holders_[*pointer.holder];
}

const std::optional<Phases>& Plan::baseOf(const Pointer& pointer) const {
  return pointer.object ? starts_[*pointer.object] : holders_[*pointer.holder];
}

/// Nothing when the pointer's phases run on into another row.
std::optional<Plan::Location> Plan::locate(const Pointer& pointer) const {
  const Phases base = *baseOf(pointer);
  std::int64_t low = base.first + pointer.offset.constant;
  std::int64_t high = base.last + pointer.offset.constant;
  int step = base.step;
  for (const Term& term : pointer.offset.terms) {
    if (term.scale % stride_ == 0)
      continue;
    low += term.low();
    high += term.high();
    step = std::gcd(step, term.scale);
  }
  const std::int64_t row = floorDivide(low, stride_);
  if (floorDivide(high, stride_) != row)
    return std::nullopt;
  return Location{row, {int(low - row * stride_), int(high - row * stride_), step}};
}

/// An object of a row or more starts a row. A smaller one, such as the head of a list, and a
/// holder that only ever gets null, take the phase that suits the holder that they flow to.
std::optional<Obstacle> Plan::findPhases() {
  for (std::size_t i = 0; i < starts_.size(); ++i)
    if (!region_->spread.contains(i) && sizeOf(i) >= stride_)
      starts_[i] = exactly(0);
  for (bool changed = true; changed;) {
    if (auto obstacle = spreadPhases())
      return obstacle;
    changed = false;
    for (const auto& [use, pointer, holder] : region_->transfers) {
      if (pointer.isNull() || baseOf(pointer) || !holders_[holder])
        continue;
      const std::int64_t phase = holders_[holder]->first - pointer.offset.constant;
      baseOf(pointer) = exactly(phase - floorDivide(phase, stride_) * stride_);
      changed = true;
    }
    for (auto* bases : {&starts_, &holders_}) {
      const auto free = std::ranges::find_if(*bases, [](const auto& base) { return !base; });
      if (!changed && free != bases->end()) {
        *free = exactly(0);
        changed = true;
      }
    }
  }
  return std::nullopt;
}

std::optional<Obstacle> Plan::spreadPhases() {
  std::vector<std::vector<const Transfer*>> leaving(holders_.size());
  std::vector<const Transfer*> pending;
  for (const Transfer& transfer : region_->transfers) {
    if (transfer.pointer.holder)
      leaving[*transfer.pointer.holder].push_back(&transfer);
    if (!transfer.pointer.isNull() && baseOf(transfer.pointer))
      pending.push_back(&transfer);
  }
  while (!pending.empty()) {
    const Transfer& transfer = *pending.back();
    pending.pop_back();
    const std::optional<Location> from = locate(transfer.pointer);
    if (!from)
      return unknownField(transfer.use.user);
    std::optional<Phases>& held = holders_[transfer.holder];
    const Phases joined = held ? join(*held, from->phases) : from->phases;
    if (std::exchange(held, joined) != joined)
      pending.append_range(leaving[transfer.holder]);
  }
  return std::nullopt;
}

void Plan::placeObjects() {
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    starts_[i] = exactly(rows_ * stride_ + starts_[i]->first);
    rows_ = ceilingDivide(starts_[i]->first + sizeOf(i), stride_);
  }
}

int Plan::sizeOf(unsigned object) const {
  return offsetOf(object, typeOfObject(region_->objects[object]).size());
}

int Plan::offsetOf(unsigned object, int byte) const {
  const auto spread = region_->spread.find(object);
  return spread == region_->spread.end() ? byte
                                         : byte / spread->second * stride_ + byte % spread->second;
}

/// What the library is lent must stay in one piece, so it has to lie in a member array of bytes.
std::optional<Obstacle> Plan::addLoan(const Access& loan) {
  const std::optional<Location> location = locate(loan.pointer);
  std::optional<int> end;
  for (unsigned i = 0; location && i < starts_.size(); ++i) {
    const Type row = innermostElement(typeOfObject(region_->objects[i]));
    if (region_->spread.contains(i) || (sizeOf(i) < stride_ && row.isScalar()))
      continue;
    const int here =
        std::cmp_equal(row.size(), stride_) ? endOfBytes(row, location->phases.first) : 0;
    end = std::min(end.value_or(here), here);
  }
  if (!end || location->phases.last + std::max<std::int64_t>(loan.size.high(), 1) > *end)
    return Obstacle{loan.instruction->location, reasonFor(*loan.instruction)};
  addBand({location->phases.first, *end - 1, 1}, 1, loan.pointer);
  bands_.back().fieldScale = 1;
  bands_.back().isLent = true;
  return std::nullopt;
}

std::optional<Obstacle> Plan::findBands() {
  for (const auto& [use, pointer, holder] : region_->transfers)
    if (!holders_[holder]->isExact())
      addBand(*holders_[holder], 1, pointer);
  for (const Access& access : region_->accesses) {
    if (auto obstacle = access.isLoan() && stride_ != 1 ? addLoan(access) : std::nullopt)
      return obstacle;
    const std::optional<Location> location = locate(access.pointer);
    if (location && location->phases.isExact())
      continue;
    if (!location || location->phases.last + access.size.high() > stride_)
      return unknownField(access.instruction);
    addBand(location->phases, access.size.high(), access.pointer);
  }
  fillBands();
  return std::nullopt;
}

/// A band that is subscripted keeps each row's fields together, so that the subscript needs no
/// multiply. Any other keeps each field's rows together, so that the row needs none.
void Plan::addBand(Phases phases, int size, const Pointer& pointer) {
  const bool isSubscripted = std::ranges::any_of(
      pointer.offset.terms, [&](const Term& term) { return term.scale % stride_ != 0; });
  Band band{phases.first, phases.last + size, phases.step, 1, isSubscripted ? 1 : 0};
  // An entry is computed from the entry that the base holds, so both lie in one band.
  if (pointer.holder && !baseOf(pointer)->isExact()) {
    band.begin = std::min(band.begin, baseOf(pointer)->first);
    band.end = std::max(band.end, baseOf(pointer)->last + 1);
  }
  bands_.push_back(band);
}

/// Merges the bands that overlap, and makes a band of one field from each gap.
void Plan::fillBands() {
  std::vector<Band> wanted = std::exchange(bands_, {});
  std::ranges::stable_sort(wanted, {}, &Band::begin);
  int covered = 0;
  const auto fillGap = [&](int end) {
    if (covered < end)
      bands_.push_back({covered, end, end - covered});
  };
  for (const Band& band : wanted) {
    if (band.begin >= covered) {
      fillGap(band.begin);
      bands_.push_back(band);
    }
    Band& last = bands_.back();
    last.step = std::gcd(last.step, band.step);
    last.fieldScale |= band.fieldScale;
    last.isLent |= band.isLent;
    covered = last.end = std::max(last.end, band.end);
  }
  fillGap(stride_);
  for (Band& band : bands_) {
    // Where one byte cannot reach all of a few fields, it still reaches the rows of each.
    constexpr int page = 256;
    const bool takesPages =
        band.fields() <= mostPages && band.fields() * rows_ > page && rows_ < page && !band.isLent;
    if (band.fieldScale == 1 && !takesPages)
      band.rowScale = band.fields();
    else
      band.fieldScale = takesPages ? page : rows_;
  }
}

std::optional<Obstacle> Plan::checkAccess(const Access& access) const {
  const SourceLocation where = access.instruction->location;
  const int phase = phasesOf(access.pointer).first;
  const Band& band = bandAt(phase);
  if (access.movesPointer() && stride_ != 1 &&
      (phase + 2 > band.end || (phase - band.begin) % band.step + 2 > band.step))
    return Obstacle{where, "this pointer would be split between two arrays"};
  if (!access.isBulk() || stride_ == 1)
    return std::nullopt;
  if (access.size.terms.empty() && access.size.constant <= unrollLimit)
    return std::nullopt;
  const bool isFill = access.instruction->op() == Op::MemSet;
  const bool fillsPartOfRow = isFill && access.size.terms.empty() &&
                              phasesOf(access.pointer).isExact() &&
                              phase + access.size.constant <= stride_;
  if (!fillsPartOfRow && !access.size.isMultipleOf(stride_))
    return Obstacle{where, "the size of this block may not be a whole number of elements"};
  const int size = fillsPartOfRow ? static_cast<int>(access.size.constant) : stride_;
  int singleBytes = size;
  if (isFill && phase + size <= stride_)
    for (const Band& each : bands_)
      if (each.isBlock() && each.begin >= phase && each.end <= phase + size)
        singleBytes -= each.end - each.begin;
  if (singleBytes > unrollLimit)
    return Obstacle{where, "its elements are too large to copy or fill field by field"};
  return std::nullopt;
}

std::optional<Obstacle> Plan::checkComparison(const Comparison& comparison) const {
  Obstacle obstacle{comparison.instruction->location,
                    "these pointers may address different fields"};
  std::optional<int> phase;
  for (const Pointer* pointer : {&comparison.a, &comparison.b}) {
    if (pointer->isNull())
      continue;
    const std::optional<Location> location = locate(*pointer);
    if (!location || !location->phases.isExact())
      return obstacle;
    if (comparison.isEquality() && phase && phase != location->phases.first)
      return obstacle;
    phase = location->phases.first;
  }
  return std::nullopt;
}

/// A pointer stays inside its object, but for the one step that ends a walk in either direction.
/// Where pointers are ordered, that step counts in full, since it must not wrap round.
void Plan::findBias() {
  const bool isOrdered = !std::ranges::all_of(region_->comparisons, &Comparison::isEquality);
  std::int64_t before = 0;
  std::int64_t last = rows_;
  bool hasNull = std::ranges::any_of(region_->holders, &Holder::isInMemory);
  const auto allowFor = [&](const Pointer& pointer, bool countsInFull) {
    if (pointer.isNull()) {
      hasNull = true;
      return;
    }
    Sum step{locate(pointer)->row};
    for (const Term& term : pointer.offset.terms)
      if (term.scale % stride_ == 0)
        step.add(Sum{0, {term}}.dividedBy(stride_));
    if (step.terms.empty() || countsInFull) {
      before = std::max(before, std::min<std::int64_t>(-step.low(), rows_ + 1));
      last = std::max(last, std::min<std::int64_t>(step.high(), rows_ + 256) +
                                (pointer.holder ? rows_ - 1 : 0));
    } else if (step.low() < 0) {
      before = std::max<std::int64_t>(before, 1);
    }
  };
  for (const Transfer& transfer : region_->transfers)
    allowFor(transfer.pointer, isOrdered && transfer.pointer.holder);
  for (const Comparison& comparison : region_->comparisons) {
    allowFor(comparison.a, !comparison.isEquality());
    allowFor(comparison.b, !comparison.isEquality());
  }
  bias_ = before + (hasNull && !region_->comparisons.empty() ? 1 : 0);
  lastRow_ = bias_ + last;
}

const Band& Plan::bandAt(int phase) const {
  return *std::ranges::upper_bound(bands_, phase, {}, &Band::end);
}

std::int64_t Plan::limitOf(unsigned holder) const {
  if (holders_[holder]->isExact())
    return lastRow_;
  const Band& band = bandAt(holders_[holder]->first);
  return lastRow_ * band.rowScale + (band.fields() - 1) * band.fieldScale;
}

/// The biased index of the pointer's entry in `band`, or its biased row when that is null.
Sum Plan::indexOf(const Pointer& pointer, const Band* band) const {
  if (pointer.isNull())
    return {};
  const Location location = *locate(pointer);
  const Phases base = *baseOf(pointer);
  const auto fieldOf = [&](int phase) { return (phase - band->begin) / band->step; };
  const int rowScale = band != nullptr ? band->rowScale : 1;

  Sum index{(location.row + (pointer.object ? bias_ : 0)) * rowScale};
  if (pointer.holder)
    index.terms.push_back(
        {pointer.base, base.isExact() ? rowScale : 1, 0, limitOf(*pointer.holder)});
  Sum field{band != nullptr ? fieldOf(location.phases.first) : 0};
  if (!base.isExact())
    field.constant -= fieldOf(base.first);
  for (const Term& term : pointer.offset.terms) {
    if (term.scale % stride_ == 0)
      index.add(Sum{0, {term}}.dividedBy(stride_), rowScale);
    else
      field.add(Sum{-term.low(), {term}}.dividedBy(band->step));
  }
  if (band != nullptr)
    index.add(field, band->fieldScale);
  return index;
}

Sum Plan::indexFor(unsigned holder, const Pointer& pointer) const {
  const Phases held = *holders_[holder];
  return indexOf(pointer, held.isExact() ? nullptr : &bandAt(held.first));
}

Position Plan::positionOf(const Pointer& pointer) const {
  const int phase = phasesOf(pointer).first;
  const Band& band = bandAt(phase);
  Sum entry = indexOf(pointer, &band);
  entry.constant -= bias_ * band.rowScale;
  return {&band, (phase - band.begin) % band.step, std::move(entry)};
}

} // namespace brisk::layout
