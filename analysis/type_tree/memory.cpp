#include "analysis/type_tree/memory.h"

#include <algorithm>

namespace brisk {
namespace {

/// The offsets of the byte that lies `byte` after the start.
ByteSet bytesOf(const facts::Pointee& start, int byte) {
  const auto [low, high, step] =
      (start.offsets + facts::Offsets::at(byte)).modulo(start.object->period);
  return {low, 1, step, step == 0 ? 1 : (high - low) / step + 1};
}

} // namespace

ByteKind MemoryTypes::kindAt(const facts::Pointee& start, int byte) const {
  return contents_[start.object->number].kinds.anyOf(bytesOf(start, byte));
}

TypeTree MemoryTypes::read(const facts::Pointees& starts, int size) const {
  std::vector<Shape::Cell> cells(size);
  for (const facts::Pointee& start : starts.targets)
    for (int byte = 0; byte < size; ++byte)
      cells[byte].kind = join(cells[byte].kind, kindAt(start, byte));
  return TypeTree(Shape::extrapolate(cells)).slice(0, size);
}

bool MemoryTypes::write(const facts::Pointee& start, const TypeTree& kinds, int size,
                        SourceLocation where) {
  Contents& contents = contents_[start.object->number];
  bool changed = false;
  for (int byte = 0; byte < size; ++byte) {
    const TypeConflict::Witness witness{kinds.root().at(byte).kind, where};
    // A conflict is reported where it arises, rather than wherever those bytes go.
    if (witness.kind == ByteKind::Unknown || witness.kind == ByteKind::Anything)
      continue;
    const ByteSet bytes = bytesOf(start, byte);
    const JoinResult result = contents.kinds.insert({bytes}, witness.kind);
    if (result.conflict && !contents.conflict)
      for (const auto& [earlier, other] : contents.evidence)
        if (!contents.conflict && other.kind != witness.kind &&
            TypeTree(earlier, other.kind).anyOf(bytes) == other.kind)
          contents.conflict = {other, witness};
    if (result.changed)
      contents.evidence.emplace_back(bytes, witness);
    changed = changed || result.changed;
  }
  return changed;
}

void MemoryTypes::link(const facts::Pointee& start, const facts::Pointees& pointees) {
  contents_[start.object->number].links[start.offsets].join(pointees);
}

/// Gives an unknown to each place that a pointer can address.
class MemoryTypes::EquationWriter {
public:
  explicit EquationWriter(const MemoryTypes& memory) : memory_(memory) {}

  /// Adds to the root what lies at `start`, `count` times over.
  void addRoot(const facts::Pointee& start, int count) { describe(0, start, count); }

  TypeTree solve() {
    for (std::size_t i = 0; i < places_.size(); ++i)
      describe(i + 1, facts::Pointee(places_[i]), 1);
    return TypeTree::solve(equations_);
  }

private:
  unsigned unknownFor(const facts::Pointee& place) {
    const auto [entry, isNew] =
        numbers_.try_emplace({place.object->number, place.offsets}, equations_.size());
    if (isNew) {
      places_.push_back(place);
      equations_.emplace_back();
    }
    return entry->second;
  }

  /// A pointer that steps through an array is described up to its next step.
  void describe(unsigned unknown, const facts::Pointee& start, int count) {
    const int period = start.object->period;
    const int length = start.offsets.isSingle() ? period - start.offsets.low : start.offsets.step;
    for (int byte = 0; byte < length; ++byte) {
      const ByteSet bytes(byte, 1, period, count);
      const ByteKind kind = memory_.kindAt(start, byte);
      if (kind != ByteKind::Unknown)
        equations_[unknown].push_back({bytes, kind});
      if (kind < ByteKind::Pointer)
        continue;
      const facts::Footprint here{(start.offsets + facts::Offsets::at(byte)).modulo(period), 1};
      for (const auto& [offsets, pointees] : memory_.contents_[start.object->number].links)
        if (overlap(here, {offsets, 2}, period))
          for (const facts::Pointee& target : pointees.targets) {
            const unsigned pointee = unknownFor(target);
            equations_[unknown].push_back({bytes, kind, pointee});
          }
    }
  }

  const MemoryTypes& memory_;
  TypeTree::Equations equations_{1};
  std::vector<facts::Pointee> places_; ///< Of the unknowns after the root.
  std::map<std::pair<unsigned, facts::Offsets>, unsigned> numbers_;
};

TypeTree MemoryTypes::treeAt(const facts::Pointees& starts) const {
  EquationWriter writer(*this);
  for (const facts::Pointee& start : starts.targets)
    writer.addRoot(start, 1);
  return writer.solve();
}

TypeTree MemoryTypes::treeOf(const facts::Object& object, int size) const {
  EquationWriter writer(*this);
  writer.addRoot({&object, facts::Offsets::at(0)}, std::max(size / object.period, 1));
  return writer.solve();
}

} // namespace brisk
