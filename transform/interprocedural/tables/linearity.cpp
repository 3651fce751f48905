#include "transform/interprocedural/tables/linearity.h"

#include <algorithm>
#include <bit>

namespace brisk::tables {

namespace {

/// How a value depends on the input. Loop counters are fixed: each iteration gives them one value.
enum class Degree : std::uint8_t { Fixed, Affine, Higher };

/// Whether the two are one value, or the same pure operation on the same operands.
bool areEqual(const Value* a, const Value* b) {
  const auto* first = a->as<Instruction>();
  const Instruction* second = first != nullptr ? match(b, first->op()) : nullptr;
  return a == b || (second != nullptr && classOf(first->op()) <= OpClass::Cast &&
                    std::ranges::equal(first->operands(), second->operands()));
}

/// Whether the comparison gives one bit of its first operand, or the opposite.
bool testsOneBit(const Instruction& test) {
  const auto* bound = test.operand(1)->as<Number>();
  if (bound == nullptr)
    return false;
  const std::uint64_t half = std::uint64_t{1} << (bound->type().bits() - 1);
  const Instruction* masked = match(test.operand(0), Op::And);
  const auto* mask = masked != nullptr ? masked->operand(1)->as<Number>() : nullptr;
  switch (test.op()) {
  case Op::Eq:
  case Op::Ne: return mask != nullptr && std::has_single_bit(mask->toUnsigned());
  case Op::SLt: return bound->isZero();
  case Op::SGt: return bound->isAllOnes();
  case Op::ULt: return bound->toUnsigned() == half;
  case Op::UGt: return bound->toUnsigned() == half - 1;
  default: return false;
  }
}

/// Degrees start as fixed and rise until nothing changes.
class Grader {
public:
  Grader(const Slice& slice, const Slicer& slicer) : slicer_(&slicer) {
    degrees_[slice.input] = Degree::Affine;
    for (bool changed = true; changed;) {
      changed = false;
      for (const Instruction* member : slice.members) {
        const Degree degree = std::max(of(member), grade(*member));
        changed |= std::exchange(degrees_[member], degree) != degree;
      }
    }
  }

  [[nodiscard]] Degree of(const Value* value) const {
    return value->isConstant() ? Degree::Fixed : degrees_[value];
  }

private:
  [[nodiscard]] Degree highestOperand(const Instruction& instruction) const {
    Degree highest = Degree::Fixed;
    for (const Value* operand : instruction.operands())
      highest = std::max(highest, of(operand));
    return highest;
  }

  [[nodiscard]] Degree grade(const Instruction& instruction) const {
    const Degree highest = highestOperand(instruction);
    if (instruction.op() == Op::Phi)
      return std::max(highest, gradeMerge(instruction));
    return highest != Degree::Affine || keepsAffine(instruction) ? highest : Degree::Higher;
  }

  [[nodiscard]] bool keepsAffine(const Instruction& instruction) const {
    const auto isFixed = [&](unsigned index) {
      return of(instruction.operand(index)) == Degree::Fixed;
    };
    switch (instruction.op()) {
    case Op::Xor:
    case Op::Trunc:
    case Op::ZExt:
    case Op::SExt:
    case Op::Branch: return true;
    case Op::And:
    case Op::Or:
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return isFixed(1);
    case Op::Select:
      return isFixed(0) || differByFixed(instruction.operand(1), instruction.operand(2));
    default: return isComparison(instruction.op()) && testsOneBit(instruction);
    }
  }

  /// One bit may choose between two values whose exclusive-or is fixed.
  [[nodiscard]] bool differByFixed(const Value* a, const Value* b) const {
    const auto varyingPart = [&](const Value* value) {
      const Instruction* sum = match(value, Op::Xor);
      return sum != nullptr && of(sum->operand(1)) == Degree::Fixed ? sum->operand(0) : value;
    };
    return (of(a) == Degree::Fixed && of(b) == Degree::Fixed) ||
           areEqual(varyingPart(a), varyingPart(b));
  }

  /// What the branches add to a phi's degree. A loop must go round a fixed number of times, and a
  /// merge must be that of one test.
  [[nodiscard]] Degree gradeMerge(const Instruction& phi) const {
    const Loop* loop = slicer_->loops().loopOf(phi.block());
    if (loop != nullptr && loop->header() == phi.block()) {
      const auto isFixed = [&](const Edge& exit) { return of(exit.from->last()) == Degree::Fixed; };
      return phi.operandCount() == 2 && std::ranges::all_of(loop->exits(), isFixed)
                 ? Degree::Fixed
                 : Degree::Higher;
    }
    std::vector<Block*> tests = slicer_->blocksDeciding(phi.block());
    std::erase_if(tests, [](const Block* block) { return block->last()->op() == Op::Jump; });
    const auto degreeOf = [&](const Block* block) { return of(block->last()); };
    const Degree highest =
        tests.empty() ? Degree::Fixed : degreeOf(std::ranges::max(tests, {}, degreeOf));
    const bool isSimple = tests.size() == 1 && phi.operandCount() == 2 &&
                          differByFixed(phi.operand(0), phi.operand(1));
    return highest == Degree::Affine && !isSimple ? Degree::Higher : highest;
  }

  const Slicer* slicer_;
  SideTable<Value, Degree> degrees_;
};

} // namespace

bool isAffine(const Slice& slice, const Slicer& slicer) {
  return Grader(slice, slicer).of(slice.root) == Degree::Affine;
}

} // namespace brisk::tables
