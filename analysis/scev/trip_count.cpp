/// How often loops run.
#include "analysis/scev/evolution.h"
#include "analysis/scev/simulate.h"
#include "analysis/scev/solve.h"

#include <algorithm>
#include <utility>

namespace brisk::scev {

namespace {

/// Offsets into a larger object could be mistaken for negative ones.
constexpr std::int64_t largestWalked = 0x4000;

std::optional<mpz_class> lesser(const std::optional<mpz_class>& a,
                                const std::optional<mpz_class>& b) {
  return a && b ? std::min(a, b) : a ? a : b;
}

/// A value that is divided in every iteration reaches zero within its width.
std::optional<mpz_class> mostUntilShiftedOut(const Loop& loop, Value* tested) {
  const auto* phi = match(tested, Op::Phi);
  if (const auto* shift = tested->as<Instruction>();
      phi == nullptr && shift != nullptr && shift->operandCount() == 2)
    phi = match(shift->operand(0), Op::Phi);
  if (phi == nullptr || phi->block() != loop.header() || loop.latch() == nullptr)
    return std::nullopt;
  const auto* next = phi->incoming(loop.latch())->as<Instruction>();
  if (next == nullptr || (tested != phi && tested != next) || next->operandCount() != 2 ||
      next->operand(0) != phi || !next->operand(1)->is<Number>())
    return std::nullopt;
  const mpz_class& amount = next->operand(1)->as<Number>()->value();
  const unsigned bits = phi->type().bits();
  if ((next->op() == Op::Shl || next->op() == Op::LShr) && amount > 0)
    return (bits + amount - 1) / amount;
  if (next->op() == Op::UDiv && amount > 1)
    return bits / (mpz_sizeinbase(amount.get_mpz_t(), 2) - 1) + 1;
  return std::nullopt;
}

/// The low bits of a counter with an odd step take every value in turn, as in `++column % 8`.
std::optional<mpz_class> mostUntilLowBitsMatch(Evolution& evolution, const Loop& loop,
                                               Value* tested, Expr wanted) {
  const Instruction* masked = match(tested, Op::And);
  const auto* mask = masked != nullptr ? masked->operand(1)->as<Number>() : nullptr;
  if (mask == nullptr || !wanted->isConstant() || wanted->constant > mask->value() ||
      (mask->value() & (mask->value() + 1)) != 0)
    return std::nullopt;
  const Expr counter = evolution.of(masked->operand(0), loop.header());
  const bool isOdd = counter->hasConstantStepIn(loop) && counter->step()->constant % 2 == 1;
  return isOdd ? std::optional(mask->value()) : std::nullopt;
}

/// For `left < right` or `<=` in a rotated loop, where the two sides move towards each other.
Expr countUntilCrossed(Evolution& evolution, const Loop& loop, const Comparison& stays,
                       bool mustEnd) {
  const Op order = toUnsigned(stays.op);
  if (order == Op::UGt || order == Op::UGe)
    return countUntilCrossed(evolution, loop, {swapped(stays.op), stays.right, stays.left},
                             mustEnd);
  const mpz_class rise = stays.left->step()->signedConstant();
  const mpz_class fall = -stays.right->step()->signedConstant();
  const Expr low = stays.left->start() - rise;
  const Expr high = stays.right->start() + fall;
  if (rise < 0 || fall < 0 || !evolution.isKnown({stays.op, low, high}, loop.header()))
    return {};
  // Each side ends at most a step past where the other began.
  const unsigned bits = low->bits;
  const int strict = order == Op::ULt ? 1 : 0;
  const bool isSigned = isSignedComparison(stays.op);
  const auto reach = [&](Expr side) {
    return evolution.bounds(side, loop.header()).read(bits, isSigned);
  };
  const Interval ends{reach(low).low + strict - fall, reach(high).high - strict + rise};
  if (!ends.isWithin(Interval::all(bits, isSigned)) && !(mustEnd && low->hasPointer))
    return {};
  return evolution.quotient(high - low - strict, evolution.constant(bits, rise + fall));
}

} // namespace

Expr TripCount::through(const Block* exiting) const {
  const auto found = std::ranges::find(exits, exiting, &ExitCount::block);
  return found != exits.end() ? found->exact : Expr();
}

TripCount Evolution::tripCount(const Loop& loop) {
  if (const auto [known, isNew] = tripCounts_.try_emplace(&loop); !isNew)
    return known->second;
  // What is derived while the count is unknown is true, but weaker than it need be.
  tripCounts_[&loop] = countTrips(loop);
  caches_.erase(&loop);
  if (tripCounts_[&loop].constant())
    return tripCounts_[&loop];
  const auto most = lesser(tripCounts_[&loop].most, mostWithinObjects(loop));
  // One exit's bound may show that another's counter does not wrap.
  const bool mayHelpOtherExit =
      most && !tripCounts_[&loop].exact && tripCounts_[&loop].exits.size() > 1;
  if (most != tripCounts_[&loop].most || mayHelpOtherExit) {
    tripCounts_[&loop].most = most;
    caches_.erase(&loop);
    TripCount bounded = countTrips(loop);
    bounded.most = lesser(bounded.most, most);
    tripCounts_[&loop] = std::move(bounded);
    caches_.erase(&loop);
  }
  return tripCounts_[&loop];
}

TripCount Evolution::countTrips(const Loop& loop) {
  TripCount trips;
  for (const Edge& edge : loop.exits()) {
    if (!trips.exits.empty() && trips.exits.back().block == edge.from)
      continue;
    Count count;
    if (runsEveryIteration(edge.from, loop))
      count = countExit(loop, *edge.from->terminator());
    static_cast<Count&>(trips) = trips.exits.empty() ? count : earlier(trips, count, loop);
    trips.exits.push_back({count, edge.from});
  }
  return trips;
}

bool Evolution::runsEveryIteration(const Block* block, const Loop& loop) const {
  return loops_->loopOf(block) == &loop &&
         std::ranges::all_of(loop.header()->predecessors(), [&](const Block* from) {
           return !loop.contains(from) || dominators_->dominates(block, from);
         });
}

Count Evolution::earlier(const Count& a, const Count& b, const Loop& loop) {
  Count count{{}, lesser(a.most, b.most)};
  if (!a.exact || !b.exact)
    return count;
  const unsigned bits = std::max(a.exact->bits, b.exact->bits);
  const Expr first = convert(a.exact, bits, false, loop.header());
  const Expr second = convert(b.exact, bits, false, loop.header());
  count.exact = isKnown({Op::ULe, first, second}, loop.header()) ? first
                : isKnown({Op::ULe, second, first}, loop.header())
                    ? second
                    : extreme(Kind::UMin, first, second);
  return count;
}

Count Evolution::countExit(const Loop& loop, const Instruction& exit) {
  Count count;
  if (exit.op() == Op::Branch) {
    count = countWhile(loop, exit.operand(0), loop.contains(exit.blocks()[0]), exit.block());
  } else if (loop.contains(exit.blocks()[0])) {
    const Expr selector = of(exit.operand(0), exit.block());
    std::optional<Count> first;
    for (unsigned index = 1; index < exit.operandCount(); ++index) {
      if (loop.contains(exit.blocks()[index]))
        continue;
      const Count next = countWhile(loop, {Op::Ne, selector, leaf(exit.operand(index))}, false);
      first = first ? earlier(*first, next, loop) : next;
    }
    count = first.value_or(count);
  }
  if (!count.exact)
    if (const auto simulated = simulateUntilExit(loop, exit))
      count = {constant(16, *simulated), *simulated};
  return count;
}

/// The loop goes on while `condition` equals `holds`.
Count Evolution::countWhile(const Loop& loop, Value* condition, bool holds, const Block* block) {
  const auto* test = condition->as<Instruction>();
  if (test == nullptr)
    return {};
  if (test->op() == (holds ? Op::And : Op::Or)) {
    const Count first = countWhile(loop, test->operand(0), holds, nullptr);
    return earlier(first, countWhile(loop, test->operand(1), holds, nullptr), loop);
  }
  if (!isComparison(test->op()))
    return {};
  const Block* scope = block != nullptr ? block : loop.header();
  const Comparison stays{holds ? test->op() : inverted(test->op()), of(test->operand(0), scope),
                         of(test->operand(1), scope)};
  // A pointer stays inside its object, and so does a bounded walk: the only test must end them.
  const bool isBounded = test->operand(0)->type().isPointer() || tripCounts_[&loop].most;
  const bool isOnlyWayOut = block != nullptr && loop.exits().size() == 1 &&
                            loop.children().empty() && !containsCall(loop);
  Count count = countWhile(loop, stays, isOnlyWayOut && isBounded);
  if (!count.exact && isOnlyWayOut && stays.op != Op::Ne && walksMemory(loop))
    count = countWhile(loop, stays, true);
  if (!count.most && (stays.op == Op::Ne || stays.op == Op::UGt) && stays.right->equals(0))
    count.most = mostUntilShiftedOut(loop, test->operand(0));
  if (!count.most && stays.op == Op::Ne)
    count.most = mostUntilLowBitsMatch(*this, loop, test->operand(0), stays.right);
  return count;
}

Count Evolution::countWhile(const Loop& loop, Comparison stays, bool mustEnd) {
  const Block* header = loop.header();
  if (isInvariant(stays.left, loop))
    stays = {swapped(stays.op), stays.right, stays.left};

  // An extended counter is compared in its own width, if the bound fits in that.
  const bool isSignExtended = stays.left->kind == Kind::SignExtend;
  if ((isSignExtended || stays.left->kind == Kind::ZeroExtend) && isInvariant(stays.right, loop)) {
    const Expr narrow = stays.left->operands[0];
    const Interval bound = bounds(stays.right, header).read(stays.right->bits, isSignExtended);
    if (bound.isWithin(Interval::all(narrow->bits, isSignExtended)))
      stays = {isSignExtended ? stays.op : toUnsigned(stays.op), narrow,
               resize(stays.right, narrow->bits)};
  }
  const unsigned bits = stays.left->bits;
  const bool isEquality = stays.op == Op::Eq || stays.op == Op::Ne;
  if (isEquality)
    stays = {stays.op, stays.left - stays.right, constant(bits, 0)};
  if (stays.left->hasConstantStepIn(loop) && stays.right->hasConstantStepIn(loop)) {
    const Expr count = countUntilCrossed(*this, loop, stays, mustEnd);
    return count ? Count{count, bounds(count, header).read(bits).high} : Count{};
  }
  if (!stays.left->recursIn(loop) || !isInvariant(stays.right, loop))
    return {};

  const Interval bound = bounds(stays.right, header);
  Count count{{}, firstIterationOutside(stays.left, Interval::satisfying(stays.op, bound, bits))};
  if (count.most && bound.span() == 0)
    return {constant(bits, *count.most), count.most};
  if (stays.op == Op::Eq || !stays.left->isAffineIn(loop))
    return count;
  count.exact = isEquality ? countUntilEqual(stays.left, mustEnd) : countUntilPast(stays, mustEnd);
  if (count.exact)
    count.most = lesser(count.most, bounds(count.exact, header).read(bits).high);
  return count;
}

/// Solves `start + step * k = 0` modulo 2^bits.
Expr Evolution::countUntilEqual(Expr distance, bool mustEnd) {
  if (!distance->step()->isConstant() || distance->start()->isConstant())
    return {};
  const unsigned bits = distance->bits;
  const bool rises = distance->step()->signedConstant() > 0;
  const Expr travel = rises ? distance->start() * -1 : distance->start();
  const mpz_class stride = abs(distance->step()->signedConstant());
  const unsigned twos = trailingZeros(distance->step());
  if (mustEnd && distance->hasPointer)
    return quotient(travel, constant(bits, stride));
  if (trailingZeros(travel) < twos && !mustEnd)
    return {};
  return quotient(travel * inverseOf(stride >> twos, bits), constant(bits, mpz_class(1) << twos));
}

/// For a counter that moves towards its bound, and cannot jump from before it to beyond the end
/// of its type.
Expr Evolution::countUntilPast(Comparison stays, bool mustEnd) {
  const Block* header = stays.left->loop->header();
  const unsigned bits = stays.left->bits;
  const bool isSigned = isSignedComparison(stays.op);
  const Op order = toUnsigned(stays.op);
  const bool rises = order == Op::ULt || order == Op::ULe;
  const int sign = rises ? 1 : -1;
  const Expr stride = stays.left->step() * sign;
  const Interval strides = nearZero(stride, header);
  if (strides.low <= 0)
    return {};

  const int inclusive = order == Op::ULe || order == Op::UGe ? 1 : 0;
  const Interval type = Interval::all(bits, isSigned);
  const Interval bound = bounds(stays.right, header).read(bits, isSigned);
  const mpz_class room = rises ? type.high - bound.high : bound.low - type.low;
  const bool cannotJump = mustEnd && (strides.high == 1 || stays.left->hasPointer);
  const bool mayWrap = room < strides.high - 1 + inclusive && !cannotJump;
  if (mayWrap && (strides.high != 1 || !endsBeforeWrapping(stays.left, isSigned)))
    return {};

  const Expr start = stays.left->start();
  const Expr end = stays.right + sign * inclusive;
  const Op before = isSigned ? (rises ? Op::SLt : Op::SGt) : (rises ? Op::ULt : Op::UGt);
  // A rotated loop has made its test once already, on the value before the first.
  const Expr previous = start - stays.left->step();
  const bool hasStarted = isKnown({stays.op, previous, stays.right}, header) ||
                          isKnown({inverted(swapped(before)), start, end}, header);
  if (mayWrap && !hasStarted)
    return {};
  const Kind furthest =
      isSigned ? (rises ? Kind::SMax : Kind::SMin) : (rises ? Kind::UMax : Kind::UMin);
  const Expr travel = ((hasStarted ? end : extreme(furthest, start, end)) - start) * sign;
  const Expr rounded = travel + stride - 1;
  if (stride->isConstant())
    return divide(rounded, stride->constant, header);
  return quotient(rounded, stride);
}

/// Whether every iteration reaches a new address, so that an endless loop would leave its object.
bool Evolution::walksMemory(const Loop& loop) {
  return std::ranges::any_of(instructionsOf(loop), [&](const Instruction* access) {
    return isAccess(*access) && runsEveryIteration(access->block(), loop) &&
           addressOf(*access)->hasConstantStepIn(loop);
  });
}

/// For a counter that moves by one: whether the loop's bound keeps it from both ends of its type.
bool Evolution::endsBeforeWrapping(Expr counter, bool isSigned) {
  const auto most = tripCounts_[counter->loop].most;
  if (!most)
    return false;
  const Block* header = counter->loop->header();
  const Interval reach = bounds(counter->start(), header).read(counter->bits, isSigned) +
                         nearZero(counter->step(), header) * Interval{-1, *most + 1};
  return reach.isWithin(Interval::all(counter->bits, isSigned));
}

/// How often a load or store that moves can move again and still be inside its object, or inside
/// the member array that it subscripts.
std::optional<mpz_class> Evolution::mostWithinObject(const Instruction& access, const Loop& loop) {
  const Instruction* member = match(access.pointer(), Op::Gep);
  const bool isInMember = member != nullptr && member->has(Flag::Inside);
  Value* object = isInMember ? member->operand(0) : baseOf(access.pointer());
  const auto size =
      isInMember ? std::optional<std::int64_t>(member->elementType().size()) : sizeOfObject(object);
  if (!size || std::cmp_less(*size, access.accessType().size()) || *size > largestWalked)
    return std::nullopt;
  Expr walk = addressOf(access) - (isInMember ? of(object, access.block()) : leaf(object));
  Interval inside{0, *size - access.accessType().size()};

  // A byte subscript cannot wrap from one end of a small array to the other.
  if (walk->variablePart->kind == Kind::ZeroExtend) {
    inside = inside + mpz_class(-wrapSigned(walk->offset, 16));
    walk = walk->variablePart->operands[0];
  }
  if (!walk->hasConstantStepIn(loop))
    return std::nullopt;
  const mpz_class step = walk->step()->signedConstant();
  if (inside.span() + abs(step) > Interval::all(walk->bits).high)
    return std::nullopt;
  const Interval first = (bounds(walk->start(), loop.header()) + mpz_class(-inside.low))
                             .meet({0, inside.span()}, walk->bits)
                             .read(walk->bits);
  return std::clamp<mpz_class>(step > 0 ? inside.span() - first.low : first.high, 0,
                               inside.span()) /
         abs(step);
}

/// A private access that moves in every iteration cannot outlast its object.
std::optional<mpz_class> Evolution::mostWithinObjects(const Loop& loop) {
  std::optional<mpz_class> most;
  bool mayHaveLeft = false;
  for (const Block* block : loop.blocks()) {
    const bool always = runsEveryIteration(block, loop);
    for (const Instruction& access : *block) {
      mayHaveLeft = mayHaveLeft || access.op() == Op::Call;
      if (!always || !isAccess(access) || !access.has(Flag::Private))
        continue;
      if (const auto moves = mostWithinObject(access, loop))
        most = lesser(most, *moves + (mayHaveLeft ? 1 : 0));
    }
    const auto leaves = [&](const Block* next) { return loops_->loopOf(next) != &loop; };
    mayHaveLeft = mayHaveLeft || std::ranges::any_of(block->successors(), leaves);
  }
  return most;
}

} // namespace brisk::scev
