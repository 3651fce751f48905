/// Bounds on expressions, the comparisons that they prove, and the extensions that they let move.
#include "analysis/ranges.h"
#include "analysis/scev/evolution.h"

#include <algorithm>

namespace brisk::scev {

namespace {

/// How far up the dominator tree branches are looked for.
constexpr unsigned furthestGuard = 24;

/// Turns `>` and `>=` round.
Comparison ascending(const Comparison& comparison) {
  const Op order = toUnsigned(comparison.op);
  if (order == Op::UGt || order == Op::UGe)
    return {swapped(comparison.op), comparison.right, comparison.left};
  return comparison;
}

bool isOrdering(Op op) { return op != Op::Eq && op != Op::Ne; }
int strictness(Op op) { return toUnsigned(op) == Op::ULt ? 1 : 0; }

/// Whether the signed reading of the interval is the tighter one.
bool readsBetterSigned(const Interval& interval, unsigned bits) {
  return !interval.shiftInto(bits, false) && interval.shiftInto(bits, true);
}

} // namespace

void Evolution::addGuards(Value* condition, bool holds, const Block* from, const Block* to,
                          std::vector<Guard>& guards) {
  const auto* test = condition->as<Instruction>();
  if (test == nullptr || guards.size() > furthestGuard)
    return;
  if (test->op() == (holds ? Op::And : Op::Or)) {
    for (Value* part : test->operands())
      addGuards(part, holds, from, to, guards);
  } else if (isComparison(test->op())) {
    const Comparison fact = ascending({holds ? test->op() : inverted(test->op()),
                                       of(test->operand(0), to), of(test->operand(1), to)});
    guards.push_back({fact, fact.right - fact.left, from});
  }
}

std::vector<Evolution::Guard> Evolution::guardsOf(const Block* block) {
  if (const auto found = cacheOf(block).guards.find(block); found != cacheOf(block).guards.end())
    return found->second;
  std::vector<Guard> guards;
  const Block* to = block;
  for (unsigned climbed = 0; climbed < furthestGuard && dominators_->isReachable(to); ++climbed) {
    const Block* from = dominators_->parent(to);
    if (from == nullptr)
      break;
    const Instruction& branch = *from->terminator();
    const bool isOnlyWayIn = std::ranges::all_of(to->predecessors(), [&](const Block* other) {
      return other == from || dominators_->dominates(to, other);
    });
    if (branch.op() == Op::Branch && isOnlyWayIn && branch.blocks()[0] != branch.blocks()[1])
      addGuards(branch.operand(0), branch.blocks()[0] == to, from, block, guards);
    to = from;
  }
  return cacheOf(block).guards[block] = std::move(guards);
}

Interval Evolution::gapOf(const Guard& guard) {
  const unsigned bits = guard.gap->bits;
  if (!isOrdering(guard.op))
    return Interval::satisfying(guard.op, {0, 0}, bits);
  const bool isSigned = isSignedComparison(guard.op);
  return {strictness(guard.op), bounds(guard.right, guard.block).read(bits, isSigned).high -
                                    bounds(guard.left, guard.block).read(bits, isSigned).low};
}

Interval Evolution::bounds(Expr expr, const Block* block) {
  if (expr->isConstant())
    return {expr->constant, expr->constant};
  const std::pair key(expr->id, block->id());
  if (const auto found = cacheOf(block).bounds.find(key); found != cacheOf(block).bounds.end())
    return found->second;

  const unsigned bits = expr->bits;
  Interval result = boundsByForm(expr, block);
  const auto narrow = [&](Expr side, Op op, Expr other, const Block* from) {
    if (const auto offset = constantDifference(expr, side))
      result = result.meet(Interval::satisfying(op, bounds(other, from), bits) + *offset, bits);
  };
  for (const Guard& guard : guardsOf(block)) {
    narrow(guard.left, guard.op, guard.right, guard.block);
    narrow(guard.right, swapped(guard.op), guard.left, guard.block);
    if (const auto offset = constantDifference(expr, guard.gap))
      result = result.meet(gapOf(guard) + *offset, bits);
    if (!isOrdering(guard.op) && guard.gap->bits == bits)
      if (const auto offset = constantDifference(expr, guard.gap * -1))
        result = result.meet(gapOf(guard) + *offset, bits);
  }
  // A loop that must run to its end can only have been entered with a count within its bound.
  if (const auto known = tripCounts_.find(loops_->loopOf(block)); known != tripCounts_.end()) {
    const auto& [loop, trips] = *known;
    if (trips.exact && trips.most && trips.exits.size() == 1 && loop->children().empty())
      if (const auto offset = constantDifference(expr, trips.exact); offset && !containsCall(*loop))
        result = result.meet(Interval{0, *trips.most} + *offset, bits);
  }
  return cacheOf(block).bounds[key] = result;
}

std::optional<Range> Evolution::rangeOf(const Value* value) {
  const Instruction* phi = match(value, Op::Phi);
  if (phi == nullptr || !phi->type().isInteger() || phi->type().bits() > 32)
    return std::nullopt;
  const Expr expr = of(const_cast<Instruction*>(phi));
  const Interval reach = bounds(expr, phi->block());
  if (reach.span() >= Interval::all(expr->bits).span())
    return std::nullopt;
  const mpz_class low = wrapUnsigned(reach.low, expr->bits);
  return Range::between(expr->bits, low.get_si(), low.get_si() + reach.span().get_si());
}

/// The copy of the bounds in which small negative numbers are negative.
Interval Evolution::nearZero(Expr expr, const Block* block) {
  const Interval interval = bounds(expr, block);
  return interval.read(expr->bits, interval.shiftInto(expr->bits, true).has_value());
}

Interval Evolution::boundsByForm(Expr expr, const Block* block) {
  const unsigned bits = expr->bits;
  const auto operand = [&](unsigned index, bool isSigned) {
    const Expr inner = expr->operands[index];
    return bounds(inner, block).read(inner->bits, isSigned);
  };
  Interval result;
  switch (expr->kind) {
  case Kind::Unknown: return boundsOfUnknown(expr->value);
  case Kind::Truncate: return bounds(expr->operands[0], block);
  case Kind::ZeroExtend:
  case Kind::SignExtend: return operand(0, expr->kind == Kind::SignExtend);
  case Kind::Sum:
    for (const Expr summand : expr->operands)
      result = result + bounds(summand, block);
    return result;
  case Kind::Product:
    result = {1, 1};
    for (const Expr factor : expr->operands)
      result = result * nearZero(factor, block);
    return result;
  case Kind::Quotient: {
    const Interval dividend = operand(0, false);
    const Interval divisor = operand(1, false);
    return divisor.low == 0 ? Interval::all(bits)
                            : Interval{dividend.low / divisor.high, dividend.high / divisor.low};
  }
  case Kind::Recurrence:
    result = boundsOfRecurrence(expr);
    // Ranges may bound a variable that has no count, by the tests that it passes.
    if (ranges_ != nullptr && result.span() > Interval::all(bits).high / 2)
      for (Instruction* holder : relativesOf(expr))
        if (!holder->isErased() && holder->type().isInteger() &&
            dominators_->dominates(holder->block(), block))
          if (const auto offset = constantDifference(expr, of(holder)))
            result = result.meet(boundsOfUnknown(holder) + *offset, bits);
    return result;
  default: {
    const Op order = orderOf(expr->kind);
    const Interval a = operand(0, isSignedComparison(order));
    const Interval b = operand(1, isSignedComparison(order));
    return toUnsigned(order) == Op::ULt
               ? Interval{std::min(a.low, b.low), std::min(a.high, b.high)}
               : Interval{std::max(a.low, b.low), std::max(a.high, b.high)};
  }
  }
}

Interval Evolution::boundsOfUnknown(const Value* value) const {
  const unsigned bits = value->type().bits();
  Interval result = Interval::all(bits);
  if (const auto size = sizeOfObject(value); size && *size < result.high)
    return {0, result.high - *size};
  if (ranges_ == nullptr || bits > 64 || value->isConstant())
    return result;
  const Range range = ranges_->of(value);
  return Interval{range.unsignedMin(), range.unsignedMax()}.meet(
      {range.signedMin(), range.signedMax()}, bits);
}

/// The values that the recurrence would have at each counted exit, provided that it moves one way
/// and by less than its type's whole span before then.
std::vector<Expr> Evolution::lastValues(Expr recurrence) {
  const Loop& loop = *recurrence->loop;
  const Interval step = nearZero(recurrence->step(), loop.header());
  std::vector<Expr> values;
  if (!recurrence->isAffineIn(loop) || (step.low < 0 && step.high > 0))
    return values;
  for (const ExitCount& exit : tripCount(loop).exits) {
    if (!exit.exact ||
        (step * Interval{0, *exit.most}).span() > Interval::all(recurrence->bits).high)
      continue;
    const Expr count = convert(exit.exact, recurrence->bits, false, loop.header());
    values.push_back(atIteration(recurrence, count));
  }
  return values;
}

Interval Evolution::boundsOfRecurrence(Expr recurrence) {
  const Block* header = recurrence->loop->header();
  const unsigned bits = recurrence->bits;
  const auto most = tripCount(*recurrence->loop).most;
  if (!most)
    return Interval::all(bits);
  const Interval first = bounds(recurrence->start(), header);
  const Interval step = nearZero(recurrence->step(), header);
  Interval result = first + step * Interval{0, *most};
  if (first.span() == 0 && step.span() == 0)
    return result;

  const bool rises = step.low >= 0;
  for (const Expr last : lastValues(recurrence)) {
    const Expr low = rises ? recurrence->start() : last;
    const Expr high = rises ? last : recurrence->start();
    for (const bool isSigned : {false, true})
      if (isKnown({isSigned ? Op::SLe : Op::ULe, low, high}, header))
        result = result.meet({bounds(low, header).read(bits, isSigned).low,
                              bounds(high, header).read(bits, isSigned).high},
                             bits);
  }
  return result;
}

bool Evolution::staysInType(Expr recurrence, bool isSigned) {
  const Block* header = recurrence->loop->header();
  const auto most = tripCount(*recurrence->loop).most;
  if (!most)
    return false;
  const Interval step = nearZero(recurrence->step(), header);
  const Interval reach = bounds(recurrence->start(), header) + step * Interval{0, *most};
  if (reach.shiftInto(recurrence->bits, isSigned))
    return true;
  const Op order = isSigned ? Op::SLe : Op::ULe;
  return std::ranges::any_of(lastValues(recurrence), [&](Expr last) {
    return isKnown({step.low >= 0 ? order : swapped(order), recurrence->start(), last}, header);
  });
}

/// Both are ascending orderings. The comparison's sides must lie at fixed distances from the
/// guard's, and not have wrapped on the way.
bool Evolution::followsFrom(const Guard& guard, const Comparison& comparison, const Block* block) {
  const auto leftOffset = constantDifference(comparison.left, guard.left);
  const auto rightOffset = constantDifference(comparison.right, guard.right);
  if (!leftOffset || !rightOffset ||
      *leftOffset - *rightOffset + strictness(comparison.op) > strictness(guard.op))
    return false;
  const unsigned bits = guard.gap->bits;
  const Interval type = Interval::all(bits, isSignedComparison(comparison.op));
  const auto fits = [&](Expr side, const mpz_class& offset) {
    const Interval guarded = bounds(side, block).read(bits, isSignedComparison(guard.op));
    return (guarded + offset).isWithin(type);
  };
  return fits(guard.left, *leftOffset) && fits(guard.right, *rightOffset);
}

bool Evolution::isKnown(const Comparison& comparison, const Block* block) {
  const Comparison wanted = ascending(comparison);
  const unsigned bits = wanted.left->bits;
  const Interval gap = bounds(wanted.right - wanted.left, block).read(bits);
  if (!isOrdering(wanted.op))
    return wanted.op == Op::Eq ? gap.high == 0 : gap.low > 0;

  const bool isSigned = isSignedComparison(wanted.op);
  const Interval type = Interval::all(bits, isSigned);
  const Interval left = bounds(wanted.left, block).read(bits, isSigned);
  const Interval right = bounds(wanted.right, block).read(bits, isSigned);
  if (left.high + strictness(wanted.op) <= right.low)
    return true;
  if (gap.low >= strictness(wanted.op) &&
      (left.high + gap.high <= type.high || right.low - gap.high >= type.low))
    return true;
  return std::ranges::any_of(guardsOf(block), [&](const Guard& guard) {
    return isOrdering(guard.op) && followsFrom(guard, wanted, block);
  });
}

/// Extends each term, when their exact sum lies within one copy of the type.
Expr Evolution::extendSum(Expr expr, unsigned bits, bool isSigned, const Block* block) {
  const std::vector<Term> terms = termsOf(expr);
  if (terms.size() == 1 && terms[0].factor == expr)
    return {};
  const mpz_class offset = expr->kind == Kind::Sum ? expr->operands[0]->constant : 0;
  Interval exact{offset, offset};
  Expr wide = constant(bits, offset);
  for (const Term& term : terms) {
    const Interval factor = bounds(term.factor, block);
    const bool asSigned = readsBetterSigned(factor, expr->bits);
    exact =
        exact + factor.read(expr->bits, asSigned) * Interval{term.coefficient, term.coefficient};
    wide = wide + convert(term.factor, bits, asSigned, block) * term.coefficient;
  }
  const auto shift = exact.shiftInto(expr->bits, isSigned);
  return shift ? wide + *shift : Expr();
}

/// Extends the distance between two values that a guard has put in order.
Expr Evolution::extendGap(Expr expr, unsigned bits, bool isSigned, const Block* block) {
  for (const Guard& guard : guardsOf(block)) {
    const auto offset = constantDifference(expr, guard.gap);
    if (!offset || !isOrdering(guard.op))
      continue;
    if (const auto shift = (gapOf(guard) + *offset).shiftInto(expr->bits, isSigned)) {
      const Expr right = convert(guard.right, bits, isSignedComparison(guard.op), guard.block);
      const Expr left = convert(guard.left, bits, isSignedComparison(guard.op), guard.block);
      return right - left + mpz_class(*offset + *shift);
    }
  }
  return {};
}

Expr Evolution::convert(Expr expr, unsigned bits, bool isSigned, const Block* block) {
  if (bits <= expr->bits || expr->isConstant())
    return resize(expr, bits, isSigned);
  if (expr->kind == Kind::Recurrence && staysInType(expr, isSigned)) {
    const Block* header = expr->loop->header();
    const bool stepsDown = nearZero(expr->step(), header).low < 0;
    const Expr start = convert(expr->start(), bits, isSigned, header);
    const Expr step = convert(expr->step(), bits, stepsDown, header);
    if (isInvariant(step, *expr->loop) || step->recursIn(*expr->loop))
      return recurrence(start, step, *expr->loop);
  }
  if (expr->kind == Kind::Truncate) {
    const Expr whole = expr->operands[0];
    const Interval type = Interval::all(expr->bits, isSigned);
    if (bounds(whole, block).read(whole->bits, isSigned).isWithin(type))
      return convert(whole, bits, isSigned, block);
  }
  if (!expr->hasPointer && (expr->kind == Kind::Sum || expr->kind == Kind::Product)) {
    if (const Expr wide = extendSum(expr, bits, isSigned, block))
      return wide;
    if (const Expr wide = extendGap(expr, bits, isSigned, block))
      return wide;
  }
  return resize(expr, bits, isSigned && bounds(expr, block).read(expr->bits, true).low < 0);
}

} // namespace brisk::scev
