/// What arguments, results and fields can hold: a range, and a few constants where that is all.
/// Both are told by `Execution`, and a field starts from its variable's initial value.
#pragma once

#include "analysis/attributes/framework/solver.h"
#include "analysis/range.h"

namespace brisk::facts {

/// A range whose width need not be known while it is empty or full.
class AnyRange {
public:
  AnyRange() = default;
  explicit AnyRange(const Range& range);
  static AnyRange worst();

  [[nodiscard]] Range ofWidth(unsigned bits) const;
  [[nodiscard]] const std::optional<Range>& proper() const { return range_; }
  bool join(const AnyRange& other);
  bool operator==(const AnyRange&) const = default;

private:
  std::optional<Range> range_; ///< Neither empty nor full.
  bool isFull_ = false;
};

/// At an argument, a result or a field.
template <Lattice L>
class Holding : public Deduction<L> {
public:
  using Deduction<L>::Deduction;

  void update(Solver& solver) final;
  [[nodiscard]] std::string describe(const Program& program) const final;

private:
  bool hasStarted_ = false;
};

struct ValueRange : Holding<AnyRange> {
  static constexpr std::string_view name = "range";
  using Holding::Holding;
};

/// Numbers, and addresses in globals.
using Constants = SmallSet<Value*, 8>;

struct ValueSet : Holding<Constants> {
  static constexpr std::string_view name = "one of";
  using Holding::Holding;
};

/// The same bit patterns in another type of the same size. An address stays only a pointer.
Constants convertedTo(Type type, const Constants& constants, Context& context);

} // namespace brisk::facts
