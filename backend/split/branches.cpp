#include "backend/split/splitter.h"

#include "backend/conventions.h"
#include "backend/finish/patches.h"
#include "backend/split/switch.h"

#include <algorithm>

namespace brisk::codegen {

namespace {

bool haveOneSign(const Range& a, const Range& b) {
  return (a.signedMin() >= 0 && b.signedMin() >= 0) || (a.signedMax() < 0 && b.signedMax() < 0);
}

bool differenceFits(const Range& a, const Range& b) {
  if (a.bits() > 32 || a.bits() % 8 != 0)
    return false;
  const std::int64_t limit = std::int64_t{1} << (a.bits() - 1);
  return a.signedMin() - b.signedMax() >= -limit && a.signedMax() - b.signedMin() < limit;
}

} // namespace

Splitter::Ordering Splitter::orderingOf(const Instruction& comparison) {
  const Value* left = comparison.operand(0);
  const Value* right = comparison.operand(1);
  const Op relation = toUnsigned(comparison.op());
  if (relation == Op::Eq || relation == Op::Ne)
    return {Ordering::Equal, relation == Op::Ne, bytes(left), bytes(right)};

  bool isInverted = relation == Op::UGe || relation == Op::ULe;
  if (relation == Op::UGt || relation == Op::ULe)
    std::swap(left, right);
  bool isSigned = isSignedComparison(comparison.op());
  // A constant is cheaper on the right, and k < b exactly when not b < k + 1.
  if (const auto* bound = left->as<Number>()) {
    const Number* next = source_.context().number(bound->type(), bound->value() + 1);
    if (isSigned ? next->signedValue() > bound->signedValue() : !next->isZero()) {
      left = std::exchange(right, next);
      isInverted = !isInverted;
    }
  }

  const Range a = rangeHere(left);
  const Range b = rangeHere(right);
  isSigned = isSigned && (a.bits() > 64 || !haveOneSign(a, b));
  if (!isSigned)
    return {Ordering::Below, isInverted, bytes(left), bytes(right)};
  const unsigned size = byteCount(left->type());
  const Bytes x = signExtended(left, size);
  const Bytes y = signExtended(right, size);
  if (std::ranges::count(y, 0) == size)
    return {Ordering::Negative, isInverted, {x.back()}};
  if (differenceFits(a, b)) {
    const NodeId carry = isAtLeast(builder_, {x.begin(), x.end() - 1}, {y.begin(), y.end() - 1});
    return {Ordering::Negative, isInverted, {builder_.subtract(x.back(), y.back(), carry).value}};
  }
  if (isNumber(y.back()))
    return {Ordering::Below, isInverted, biased(builder_, x), biased(builder_, y)};
  return {Ordering::Negative, isInverted, {signedLess(builder_, x, y)}};
}

/// A comparison is made again at its branch, where the flags can carry its answer.
void Splitter::branchOn(const Value* condition, Way ifTrue, Way ifFalse) {
  const auto* test = condition->as<Instruction>();
  const bool isAtHand =
      test != nullptr &&
      (test->block() == current_ ||
       (!isHoisted(*test) && std::ranges::all_of(test->uses(), [](const Use& use) {
         return use.user->as<Instruction>()->op() == Op::Branch;
       })));
  const Op op = isAtHand ? test->op() : Op::Phi;

  if (isComparison(op)) {
    const Ordering ordering = orderingOf(*test);
    if (ordering.isInverted)
      std::swap(ifTrue, ifFalse);
    if (ordering.kind == Ordering::Equal)
      branchOnEquality(ordering.a, ordering.b, test->operand(0)->type().isPointer(), ifTrue,
                       ifFalse);
    else if (ordering.kind == Ordering::Below)
      branchOnBelow(ordering.a, ordering.b, ifTrue, ifFalse);
    else
      builder_.branchOnSign(ordering.a[0], ifFalse, ifTrue);
  } else if (op == Op::Xor && bytes(test->operand(1)) == Bytes{1}) {
    branchOn(test->operand(0), ifFalse, ifTrue);
  } else if (op == Op::And || op == Op::Or) {
    Way& decided = op == Op::And ? ifFalse : ifTrue;
    decided.chance /= 2;
    const Way rest = addStep(ifTrue.chance + ifFalse.chance);
    branchOn(test->operand(0), op == Op::And ? rest : ifTrue, op == Op::And ? ifFalse : rest);
    builder_.block = rest.block;
    branchOn(test->operand(1), ifTrue, ifFalse);
  } else {
    builder_.branchOnBit(bytes(condition)[0], ifFalse, ifTrue);
  }
}

void Splitter::branchOnEquality(const Bytes& a, const Bytes& b, bool isPointer, Way equal,
                                Way unequal) {
  std::vector<std::pair<NodeId, NodeId>> pairs;
  for (std::size_t index = 0; index < a.size(); ++index)
    if (a[index] != b[index])
      pairs.emplace_back(a[index], b[index]);
  if (pairs.empty())
    return builder_.jump(equal.block);

  // Or-ing the bytes saves a branch apiece, but reads them all every time.
  const bool testsForZero = std::ranges::all_of(pairs, [](auto pair) { return pair.second == 0; });
  const double savedCycles = 3 * function_.blocks[builder_.block].frequency * unequal.chance;
  const bool areAllRead =
      !isPointer && function_[a.back()].isShared && function_[a.back()].block == builder_.block;
  if (testsForZero && (areAllRead || savedCycles < 2 * program_.bytePrice()))
    pairs = {{difference(builder_, a, b), 0}};
  // A pointer that is not null is hardly ever in zero page.
  if (testsForZero && isPointer)
    std::ranges::reverse(pairs);

  constexpr double settledByOneByte = 0.9;
  for (std::size_t index = 0; index + 1 < pairs.size(); ++index) {
    const Way differs{unequal.block, unequal.chance * settledByOneByte / 2};
    unequal.chance *= 1 - settledByOneByte;
    const Way rest = addStep(equal.chance + unequal.chance);
    builder_.compare(pairs[index].first, pairs[index].second, differs, rest, differs);
    builder_.block = rest.block;
  }
  unequal.chance /= 2;
  builder_.compare(pairs.back().first, pairs.back().second, unequal, equal, unequal);
}

void Splitter::branchOnBelow(const Bytes& a, const Bytes& b, Way below, Way otherwise) {
  std::size_t first = 0;
  std::size_t end = a.size();
  while (end - first > 1 && (b[first] == 0 || a[first] == b[first]))
    ++first;
  while (end - first > 1 && a[end - 1] == b[end - 1])
    --end;
  const Way half{otherwise.block, otherwise.chance / 2};
  if (end - first == 1)
    return builder_.compare(a[first], b[first], below, half, half);

  // Against a constant with a zero top byte, that byte alone may settle it, with no `cmp`.
  const Bytes lowA(a.begin() + first, a.begin() + end - 1);
  const Bytes lowB(b.begin() + first, b.begin() + end - 1);
  if (b[end - 1] == 0 || a[end - 1] == 0) {
    Way& settled = b[end - 1] == 0 ? otherwise : below;
    settled.chance /= 2;
    const Way rest = addStep(below.chance + otherwise.chance);
    builder_.compare(a[end - 1], b[end - 1], below, rest, otherwise);
    builder_.block = rest.block;
    return branchOnBelow(lowA, lowB, below, otherwise);
  }
  const NodeId carry = isAtLeast(builder_, lowA, lowB);
  builder_.branchOnBit(builder_.subtract(a[end - 1], b[end - 1], carry).carry, below, otherwise);
}

/// A further block of the current terminator, which it reaches with that chance.
Way Splitter::addStep(double chance) {
  return {function_.addBlock(function_.blocks[blocks_[current_]].frequency * chance), chance};
}

Way Splitter::wayTo(const Block* target) {
  return {blocks_[target], frequencies_.probability(current_, target)};
}

void Splitter::splitTerminator(const Instruction& terminator) {
  const std::span<Block* const> targets = terminator.blocks();
  switch (terminator.op()) {
  case Op::Jump: return builder_.jump(blocks_[targets[0]]);
  case Op::Branch: return branchOn(terminator.operand(0), wayTo(targets[0]), wayTo(targets[1]));
  case Op::Return: return splitReturn(terminator);
  case Op::Switch: {
    std::vector<SwitchCase> cases;
    for (unsigned index = 1; index < targets.size(); ++index) {
      Way way = wayTo(targets[index]);
      way.chance /= static_cast<double>(std::ranges::count(targets, targets[index]));
      cases.push_back({bytes(terminator.operand(index)), way});
    }
    const bool isExhaustive = targets[0]->first()->op() == Op::Unreachable && !cases.empty();
    return lowerSwitch(builder_, bytes(terminator.operand(0)), cases,
                       isExhaustive ? std::nullopt : std::optional(wayTo(targets[0])),
                       {program_.bytePrice(), mayPatch(program_, source_) ? 19.0 : 28.0});
  }
  default: return builder_.terminate(ByteOp::Unreachable, {});
  }
}

} // namespace brisk::codegen
