/// A new layout for a region. Its objects are laid end to end and cut into rows of `stride` bytes.
/// An address is then a row and a phase within it. Where every phase is known at compile time, a
/// pointer need only hold the row, and each phase can be an array of its own. That only permutes
/// bytes, so it is right whatever the program keeps in them.
///
/// A phase may also vary within a band of the row, as for a member array or a pointer to one of
/// two fields. A band's arrays have an entry for each of its fields in each row.
#pragma once

#include "transform/layout/region.h"

#include <expected>

namespace brisk::layout {

/// `first`, `first + step` and so on up to `last`.
struct Phases {
  int first, last, step = 0;

  [[nodiscard]] bool isExact() const { return first == last; }
  bool operator==(const Phases&) const = default;
};

/// The phases from `begin` up to `end`, as fields of `step` bytes. Most bands are one field.
struct Band {
  int begin, end, step;
  /// An entry's index is `row * rowScale + field * fieldScale`.
  int rowScale = 1, fieldScale = 0;
  bool isLent = false; ///< To the library, which needs each row's bytes side by side.

  [[nodiscard]] int fields() const { return ceilingDivide(end - begin, step); }
  /// Whether a block operation does better to treat a row's fields as a block too.
  [[nodiscard]] bool isBlock() const {
    return fieldScale == 1 && fields() >= 8 && (end - begin) % step == 0;
  }
};

/// One byte of a region: which of a band's entries holds it, and where in the entry.
struct Position {
  const Band* band;
  int byte;
  Sum entry;
};

class Plan {
public:
  /// The region must outlive the plan.
  static std::expected<Plan, Obstacle> make(const Region& region, int stride);

  [[nodiscard]] const Region& region() const { return *region_; }
  [[nodiscard]] int stride() const { return stride_; }
  [[nodiscard]] int rows() const { return rows_; }
  /// Where a byte of an object lies, counted from the first row.
  [[nodiscard]] int placeOf(unsigned object, int byte) const {
    return starts_[object]->first + offsetOf(object, byte);
  }
  /// In order, covering the row.
  [[nodiscard]] const std::vector<Band>& bands() const { return bands_; }
  [[nodiscard]] int entriesOf(const Band& band) const {
    return (rows_ - 1) * band.rowScale + (band.fields() - 1) * band.fieldScale + 1;
  }

  [[nodiscard]] Position positionOf(const Pointer& pointer) const;
  /// The phases that a pointer which is not null may have.
  [[nodiscard]] Phases phasesOf(const Pointer& pointer) const { return locate(pointer)->phases; }
  /// What stands for a pointer of one exact phase: its row, plus a bias that keeps null and the
  /// rows just before the first apart from each other and from wrapping round.
  [[nodiscard]] Sum rowOf(const Pointer& pointer) const { return indexOf(pointer, nullptr); }
  /// What the holder keeps for the pointer: a row, or an entry if the holder's phase varies.
  [[nodiscard]] Sum indexFor(unsigned holder, const Pointer& pointer) const;
  [[nodiscard]] unsigned bitsOf(unsigned holder) const { return limitOf(holder) < 256 ? 8 : 16; }
  [[nodiscard]] unsigned rowBits() const { return lastRow_ < 256 ? 8 : 16; }

private:
  struct Location {
    std::int64_t row; ///< The constant part, from the base.
    Phases phases;
  };

  Plan(const Region& region, int stride);
  std::optional<Obstacle> findPhases();
  std::optional<Obstacle> spreadPhases();
  void placeObjects();
  [[nodiscard]] int sizeOf(unsigned object) const;
  [[nodiscard]] int offsetOf(unsigned object, int byte) const;
  std::optional<Obstacle> findBands();
  std::optional<Obstacle> addLoan(const Access& loan);
  void addBand(Phases phases, int size, const Pointer& pointer);
  void fillBands();
  [[nodiscard]] std::optional<Obstacle> checkAccess(const Access& access) const;
  [[nodiscard]] std::optional<Obstacle> checkComparison(const Comparison& comparison) const;
  void findBias();

  [[nodiscard]] std::optional<Phases>& baseOf(const Pointer& pointer);
  [[nodiscard]] const std::optional<Phases>& baseOf(const Pointer& pointer) const;
  [[nodiscard]] std::optional<Location> locate(const Pointer& pointer) const;
  [[nodiscard]] const Band& bandAt(int phase) const;
  [[nodiscard]] Sum indexOf(const Pointer& pointer, const Band* band) const;
  [[nodiscard]] std::int64_t limitOf(unsigned holder) const;

  const Region* region_;
  int stride_;
  int rows_ = 0;
  std::int64_t bias_ = 0;
  std::int64_t lastRow_ = 0; ///< The largest that a holder may keep, with the bias.
  std::vector<std::optional<Phases>> starts_; ///< Of each object, counted from the first row.
  std::vector<std::optional<Phases>> holders_;
  std::vector<Band> bands_;
};

/// A memcopy or memset of up to this many bytes is written out. A longer one loops over rows.
inline constexpr int unrollLimit = 48;
/// About what a byte can count, along with null and the steps past either end.
inline constexpr int mostRowsInByte = 250;

} // namespace brisk::layout
