/// Puts the ranges of values to use: constants, dead cases, needless masks and needless signs.
#include "analysis/demanded_bits.h"
#include "analysis/function_analyses.h"
#include "analysis/midpoint.h"
#include "transform/scalar/orderings.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <bit>

namespace brisk {

namespace {

bool isTracked(const Value* value) {
  return value->type().isInteger() && value->type().bits() <= 64;
}

/// Every edit keeps the value of each instruction where it stands, so the ranges stay true.
class Propagator {
public:
  explicit Propagator(const Ranges& ranges) : ranges_(ranges) {}

  Changed improve(Instruction& instruction) {
    if (const auto value =
            isTracked(&instruction) ? ranges_.of(&instruction).onlyValue() : std::nullopt) {
      const bool isUsed = !instruction.isUnused();
      instruction.replaceAllUsesWith(
          instruction.function().context().number(instruction.type(), *value));
      return isUsed ? Changed::Yes : Changed::No;
    }
    if (instruction.op() == Op::Phi)
      return Changed::No;
    auto changed = readOperands(instruction);
    if (operands_.empty() || !isTracked(instruction.operand(0)) || operands_[0].isEmpty())
      return changed;
    if (instruction.op() == Op::Switch) {
      changed |= dropCases(instruction, [&](const Number& value, const Block*) {
        return !operands_[0].contains(value.toUnsigned());
      });
    } else if (compareSources(instruction, ranges_)) {
      changed = Changed::Yes;
    } else if (Value* simpler = simplerForm(instruction)) {
      instruction.replaceAllUsesWith(simpler);
      changed = Changed::Yes;
    } else {
      changed |= makeUnsigned(instruction);
      changed |= skipUnseenBits(instruction);
    }
    return changed;
  }

private:
  /// An operand that has only one value here becomes that constant, and one that is not negative
  /// here needs no sign extension.
  Changed readOperands(Instruction& instruction) {
    auto changed = Changed::No;
    operands_.clear();
    for (unsigned index = 0; index < instruction.operandCount(); ++index) {
      const Value* operand = instruction.operand(index);
      operands_.push_back(isTracked(operand) ? ranges_.at(operand, instruction.block())
                                             : Range::full(1));
      if (const auto value = operands_.back().onlyValue(); value && !operand->isConstant()) {
        instruction.setOperand(index,
                               instruction.function().context().number(operand->type(), *value));
        changed = Changed::Yes;
      } else if (const Instruction* extension = match(operand, Op::SExt);
                 extension != nullptr && operands_.back().isNonNegative()) {
        instruction.setOperand(
            index, Builder(instruction).cast(Op::ZExt, extension->operand(0), operand->type()));
        changed = Changed::Yes;
      }
    }
    return changed;
  }

  Value* simplerForm(Instruction& instruction) const {
    if (classOf(instruction.op()) != OpClass::Arithmetic || instruction.isUnused())
      return nullptr;
    Value* a = instruction.operand(0);
    Value* b = instruction.operand(1);
    const Range& left = operands_[0];
    const Range& right = operands_[1];
    const auto covers = [](const Range& x, const Range& y) {
      return (y.possibleOnes() & ~x.knownOnes()) == 0;
    };
    Builder builder(instruction);
    switch (instruction.op()) {
    case Op::Add: {
      const auto ends = endsAround(instruction, [&](const Value* value) {
        return ranges_.at(value, instruction.block()).isNonNegative();
      });
      return ends ? builder.binaryWith(Op::LShr, builder.binary(Op::Add, ends->low, ends->high), 1)
                  : nullptr;
    }
    case Op::And: return covers(right, left) ? a : covers(left, right) ? b : nullptr;
    case Op::Or: return covers(left, right) ? a : covers(right, left) ? b : nullptr;
    case Op::URem:
      if (left.unsignedMax() < right.unsignedMin())
        return a;
      // A counter that wraps round: one subtraction is enough.
      if (left.unsignedMax() / 2 < right.unsignedMin()) {
        Value* wrapped = builder.binary(Op::Sub, a, b);
        return builder.select(builder.binary(Op::ULt, a, b), a, wrapped);
      }
      return nullptr;
    case Op::SDiv: {
      const std::uint64_t divisor = right.isNonNegative() ? right.onlyValue().value_or(0) : 0;
      const bool isExact =
          std::has_single_bit(divisor) && (left.possibleOnes() & (divisor - 1)) == 0;
      return isExact ? builder.binaryWith(Op::AShr, a, std::countr_zero(divisor)) : nullptr;
    }
    default: return nullptr;
    }
  }

  [[nodiscard]] Op unsignedForm(Op op) const {
    if (!operands_[0].isNonNegative())
      return op;
    if (op == Op::SExt || op == Op::AShr)
      return op == Op::SExt ? Op::ZExt : Op::LShr;
    if (operands_.size() != 2 || !operands_[1].isNonNegative())
      return op;
    if (op == Op::SDiv || op == Op::SRem)
      return op == Op::SDiv ? Op::UDiv : Op::URem;
    return isComparison(op) ? toUnsigned(op) : op;
  }

  Changed makeUnsigned(Instruction& instruction) const {
    const Op op = unsignedForm(instruction.op());
    if (op == instruction.op())
      return Changed::No;
    instruction.setOp(op);
    return Changed::Yes;
  }

  /// Reads past an `and`, `or` or `xor` that changes none of the bits which this user looks at, as
  /// when one bit-field is read after another was written.
  Changed skipUnseenBits(Instruction& user) const {
    const auto* source = user.operand(0)->as<Instruction>();
    if (source == nullptr || source->op() < Op::And || source->op() > Op::Xor || !isTracked(&user))
      return Changed::No;
    const std::uint64_t seen = demandedOfOperand(user, 0, lowBits(user.type().bits()));
    for (const unsigned side : {0, 1}) {
      const Range other = ranges_.at(source->operand(1 - side), user.block());
      const std::uint64_t harmless =
          source->op() == Op::And ? other.knownOnes() : other.knownZeros();
      if ((seen & ~harmless) == 0) {
        user.setOperand(0, source->operand(side));
        return Changed::Yes;
      }
    }
    return Changed::No;
  }

  const Ranges& ranges_;
  std::vector<Range> operands_; ///< Of the instruction being improved.
};

} // namespace

Changed propagateRanges(Function& function, PassContext& context) {
  const auto known = context.analyses.of(function);
  const Dominators& dominators = known->dominators();
  const Ranges& ranges = known->ranges();
  Propagator propagator(ranges);
  long edits = 0;
  for (const Block* block : dominators.order())
    if (ranges.isReached(block))
      for (Instruction& instruction : *block)
        edits += propagator.improve(instruction) == Changed::Yes ? 1 : 0;
  return counted(context, "instructions improved by ranges", edits);
}

} // namespace brisk
