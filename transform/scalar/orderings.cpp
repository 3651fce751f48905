#include "transform/scalar/orderings.h"

#include "transform/utils/patterns.h"

#include <algorithm>
#include <bit>

namespace brisk {

namespace {

struct Interval {
  WideInt min, max;
};

Interval intervalOf(const Range& range, bool isSigned) {
  return isSigned ? Interval{range.signedMin(), range.signedMax()}
                  : Interval{range.unsignedMin(), range.unsignedMax()};
}

/// The exact result of `x op k`, for the operations that never fall as `x` rises.
std::optional<WideInt> rising(const Instruction& step, WideInt x, bool isSigned) {
  const std::int64_t k = step.operand(1)->as<Number>()->toSigned();
  const WideInt size = WideInt{1} << step.type().bits();
  const bool isNegative = x < 0;
  // A shift by whole bytes costs nothing, and leaves fewer to compare.
  const bool isShort = k > 0 && k < 32 && k % 8 != 0;
  switch (step.op()) {
  case Op::Add: return x + k;
  case Op::Mul: return k > 0 ? std::optional(x * k) : std::nullopt;
  case Op::Shl: return isShort ? std::optional(x * (WideInt{1} << k)) : std::nullopt;
  case Op::LShr: return isShort && !isNegative ? std::optional(x >> k) : std::nullopt;
  case Op::AShr:
    if (!isShort)
      return std::nullopt;
    return 2 * x < size ? x >> k : ((x - size) >> k) + size;
  case Op::UDiv: return k > 0 && !isNegative ? std::optional(x / k) : std::nullopt;
  case Op::SDiv: return k > 0 && isSigned ? std::optional(x / k) : std::nullopt;
  default: return std::nullopt;
  }
}

void become(Instruction& test, Op op, Value* a, Value* b) {
  test.setOp(op);
  test.setOperand(0, a);
  test.setOperand(1, b);
}

/// A test bounds its subject on each side, so it stays until narrowing has made use of that.
bool isOtherwiseNarrowed(const Instruction& subject, const Instruction& test) {
  return std::ranges::all_of(subject.uses(), [&](Use use) {
    return use.user == &test || match(use.user, Op::Trunc) != nullptr;
  });
}

/// Whether the source's high byte alone would decide, as in `x >> 4 < 256`.
bool testsHighByte(const Instruction& test, const Instruction& shift) {
  const std::uint64_t least =
      test.operand(1)->as<Number>()->toUnsigned() + (toUnsigned(test.op()) == Op::UGt ? 1 : 0);
  return (shift.op() == Op::LShr || shift.op() == Op::AShr) && shift.type().bits() == 16 &&
         std::countr_zero(least) + shift.operand(1)->as<Number>()->toUnsigned() >= 8;
}

bool undoConstant(Instruction& test, const Instruction& step, const Ranges& ranges, bool isSigned) {
  Value* source = step.operand(0);
  const Range range = ranges.at(source, test.block());
  const auto result = [&](WideInt x) { return rising(step, x, isSigned); };
  auto [low, high] = intervalOf(range, isSigned);
  const Interval room = intervalOf(Range::full(range.bits()), isSignedComparison(test.op()));
  if (range.isEmpty() || !result(low) || !result(high) || *result(low) < room.min ||
      *result(high) > room.max)
    return false;
  const auto& limit = *test.operand(1)->as<Number>();
  const bool isBelow = toUnsigned(test.op()) == Op::ULt;
  const WideInt least =
      (isSignedComparison(test.op()) ? WideInt{limit.toSigned()} : WideInt{limit.toUnsigned()}) +
      (isBelow ? 0 : 1);
  if (*result(low) >= least || *result(high) < least)
    return false;
  while (high - low > 1) {
    const WideInt middle = low + (high - low) / 2;
    (*result(middle) < least ? low : high) = middle;
  }
  const Op below = isSigned ? Op::SLt : Op::ULt;
  become(test, isBelow ? below : swapped(below), source,
         test.function().context().number(source->type(), static_cast<long>(isBelow ? high : low)));
  return true;
}

bool undoDifference(Instruction& test, const Instruction& difference, const Ranges& ranges) {
  const Range a = ranges.at(difference.operand(0), test.block());
  const Range b = ranges.at(difference.operand(1), test.block());
  const Range full = Range::full(a.bits());
  const std::int64_t limit = test.operand(1)->as<Number>()->toSigned();
  const bool isBelow = test.op() == Op::SLt;
  if (!isOtherwiseNarrowed(difference, test) || (limit != 0 && limit != (isBelow ? 1 : -1)) ||
      WideInt{a.signedMin()} - b.signedMax() < full.signedMin() ||
      WideInt{a.signedMax()} - b.signedMin() > full.signedMax())
    return false;
  become(test,
         limit == 0 ? test.op()
         : isBelow  ? Op::SLe
                    : Op::SGe,
         difference.operand(0), difference.operand(1));
  return true;
}

/// Between bytes, `a - 4 < b` needs a sign, where `a < b + 4` needs only a carry.
bool gatherOffsets(Instruction& test) {
  struct Side {
    Value* byte;
    long offset;
  };
  const auto sideOf = [&](unsigned index) {
    const auto sum = matchOnlyUse(test.operand(index), Op::Add);
    return sum ? Side{sum->value, sum->number->toSigned()} : Side{test.operand(index), 0};
  };
  const auto isSmall = [&](const Side& side) {
    const Instruction* extension = match(side.byte, Op::ZExt);
    return extension != nullptr && extension->operand(0)->type().bits() == 8 && side.offset < 256 &&
           side.offset >= (isSignedComparison(test.op()) ? -255 : 0);
  };
  const Side a = sideOf(0);
  const Side b = sideOf(1);
  const long common = std::min(a.offset, b.offset);
  if (common == 0 || test.operand(0)->type().bits() < 16 || !isSmall(a) || !isSmall(b))
    return false;
  Builder builder(test);
  Value* left = builder.binaryWith(Op::Add, a.byte, a.offset - common);
  become(test, test.op(), left, builder.binaryWith(Op::Add, b.byte, b.offset - common));
  return true;
}

} // namespace

bool compareSources(Instruction& test, const Ranges& ranges) {
  const Op order = isComparison(test.op()) ? toUnsigned(test.op()) : Op::Eq;
  if (!isCommutative(order) && gatherOffsets(test))
    return true;
  if (order != Op::ULt && order != Op::UGt)
    return false;
  const auto* step = test.operand(0)->as<Instruction>();
  if (step == nullptr || !test.operand(1)->is<Number>() || classOf(step->op()) > OpClass::Shift ||
      step->type().bits() > 32)
    return false;
  if (step->op() == Op::Sub)
    return isSignedComparison(test.op()) && undoDifference(test, *step, ranges);
  if (!step->operand(1)->is<Number>())
    return false;
  // A byte is tested more cheaply than a word made from it, even if the word is needed too.
  const bool pays = step->hasOneUse() || matchExtension(step->operand(0)) != nullptr ||
                    (testsHighByte(test, *step) && isOtherwiseNarrowed(*step, test));
  return pays &&
         (undoConstant(test, *step, ranges, false) || undoConstant(test, *step, ranges, true));
}

} // namespace brisk
