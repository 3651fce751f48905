/// From instructions to expressions.
#include "analysis/scev/evolution.h"

#include "ir/address.h"

#include <algorithm>

namespace brisk::scev {

namespace {

/// Beyond these limits a value is left as an unknown, which keeps the work linear.
constexpr unsigned largestExpression = 40;
constexpr unsigned deepestChain = 150;
constexpr unsigned stepSearchEffort = 200;

bool isPowerOfTwo(const mpz_class& number) { return mpz_popcount(number.get_mpz_t()) == 1; }

Kind extremeChosenBy(Op comparison) {
  const bool isLess = toUnsigned(comparison) == Op::ULt || toUnsigned(comparison) == Op::ULe;
  if (isSignedComparison(comparison))
    return isLess ? Kind::SMin : Kind::SMax;
  return isLess ? Kind::UMin : Kind::UMax;
}

/// Gathers the one expression that several paths agree on.
struct Agreement {
  Expr agreed;

  bool add(Expr next) {
    const bool agrees = next && (!agreed || agreed == next);
    agreed = agrees ? next : Expr();
    return agrees;
  }
};

} // namespace

Evolution::Evolution(const Dominators& dominators, const Loops& loops, const Ranges* ranges)
    : Algebra(dominators), dominators_(&dominators), loops_(&loops), ranges_(ranges) {}

void Evolution::settle(const Loop& loop) {
  if (!settled_.insert(&loop).second)
    return;
  tripCount(loop);
  for (Instruction* phi : loop.header()->phis())
    if (isEvolving(phi->type()))
      of(phi);
}

void Evolution::forget(const Loop& loop) {
  settled_.erase(&loop);
  caches_.erase(&loop);
  tripCounts_.erase(&loop);
  for (const Loop* inner : loop.children())
    forget(*inner);
}

Expr Evolution::of(Value* value) {
  auto* instruction = value->as<Instruction>();
  if (instruction == nullptr || depth_ > deepestChain ||
      !dominators_->isReachable(instruction->block()))
    return leaf(value);
  // A value that is met again while it is being derived stands for itself.
  const auto [known, isNew] = cacheOf(instruction->block()).values.try_emplace(value);
  if (!isNew)
    return known->second ? known->second : leaf(value);
  ++depth_;
  Expr derived = derive(*instruction);
  --depth_;
  if (derived && derived->size <= largestExpression)
    relatives_[derived->variablePart->id].push_back(instruction);
  else
    derived = leaf(value);
  return cacheOf(instruction->block()).values[value] = derived;
}

Expr Evolution::of(Value* value, const Block* block) {
  const auto* instruction = value->as<Instruction>();
  const Loop* loop = instruction != nullptr ? loops_->loopOf(instruction->block()) : nullptr;
  if (loop == nullptr || loop->contains(block))
    return of(value);
  // An outer counter's next value may be shared with an inner loop, as in `rows[y + 1][x]`.
  const auto* addend =
      instruction->op() == Op::Add ? instruction->operand(1)->as<Number>() : nullptr;
  return addend != nullptr && loop->isInvariant(instruction->operand(0))
             ? of(instruction->operand(0), block) + addend->value()
             : leaf(value);
}

Expr Evolution::derive(Instruction& instruction) {
  const Op op = instruction.op();
  const Block* block = instruction.block();
  const unsigned bits = instruction.type().bits();
  const auto operand = [&](unsigned index) { return of(instruction.operand(index), block); };
  switch (op) {
  case Op::Add:
  case Op::Sub:
  case Op::PtrDiff:
  case Op::Mul: {
    const Expr left = operand(0);
    const Expr right = operand(1);
    return op == Op::Add ? left + right : op == Op::Mul ? left * right : left - right;
  }
  case Op::UDiv:
  case Op::URem:
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
  case Op::And:
  case Op::Or:
  case Op::Xor: {
    const auto* number = instruction.operand(1)->as<Number>();
    return number != nullptr ? deriveWithConstant(op, operand(0), number->value(), block) : Expr();
  }
  case Op::Trunc:
  case Op::ZExt:
  case Op::SExt:
    return bits == 1 || instruction.operand(0)->type().bits() == 1
               ? Expr()
               : convert(operand(0), bits, op == Op::SExt, block);
  case Op::Gep: return deriveAddress(instruction);
  case Op::Select: return deriveSelect(instruction);
  case Op::Phi: return derivePhi(instruction);
  default: return {};
  }
}

Expr Evolution::deriveWithConstant(Op op, Expr left, const mpz_class& right, const Block* block) {
  const unsigned bits = left->bits;
  const mpz_class alignment = mpz_class(1) << trailingZeros(left->variablePart);
  const auto isBelow = [&](const mpz_class& limit) {
    return bounds(left, block).read(bits).high < limit;
  };
  switch (op) {
  case Op::Shl: return left * (mpz_class(1) << right.get_ui());
  case Op::AShr:
    if (!isBelow(mpz_class(1) << (bits - 1)))
      return {};
    [[fallthrough]];
  case Op::LShr: return right < bits ? divide(left, mpz_class(1) << right.get_ui(), block) : Expr();
  case Op::UDiv: return right != 0 ? divide(left, right, block) : Expr();
  case Op::URem: return isBelow(right) ? left : Expr();
  case Op::And:
    if (right < alignment)
      return constant(bits, left->offset & right);
    return left->loop != nullptr && isPowerOfTwo(right + 1) && isBelow(right + 1) ? left : Expr();
  case Op::Or: return right < alignment ? left + (right & ~left->offset) : Expr();
  default:
    if (right == Interval::all(bits).high)
      return left * -1 - 1;
    return right < alignment ? left + ((left->offset ^ right) - left->offset) : Expr();
  }
}

Expr Evolution::divide(Expr dividend, const mpz_class& divisor, const Block* block) {
  const unsigned bits = dividend->bits;
  if (dividend->loop != nullptr && dividend->step()->isConstant()) {
    const mpz_class step = dividend->step()->signedConstant();
    if (step % divisor == 0 && staysInType(dividend, false))
      return recurrence(divide(dividend->start(), divisor, block), constant(bits, step / divisor),
                        *dividend->loop);
  }
  // A remainder below the alignment of the rest makes no difference.
  if (isPowerOfTwo(divisor) && divisor <= mpz_class(1) << trailingZeros(dividend->variablePart))
    dividend = dividend - dividend->offset % divisor;
  return quotient(dividend, constant(bits, divisor));
}

Expr Evolution::deriveAddress(const Instruction& gep) {
  const AddressOffset offset = offsetOf(gep);
  std::vector<Expr> parts{of(gep.operand(0), gep.block()), constant(16, offset.constant)};
  for (const ScaledIndex& term : offset.terms)
    parts.push_back(of(term.index, gep.block()) * term.scale);
  return sum(parts);
}

Expr Evolution::deriveSelect(const Instruction& select) {
  const auto* test = select.operand(0)->as<Instruction>();
  if (test == nullptr || !isComparison(test->op()) || test->op() == Op::Eq ||
      test->op() == Op::Ne || !select.type().isInteger())
    return {};
  const bool isSwapped = select.operand(1) == test->operand(1);
  if (select.operand(isSwapped ? 2 : 1) != test->operand(0) ||
      select.operand(isSwapped ? 1 : 2) != test->operand(1))
    return {};
  const Expr left = of(test->operand(0), select.block());
  const Expr right = of(test->operand(1), select.block());
  return extreme(extremeChosenBy(isSwapped ? swapped(test->op()) : test->op()), left, right);
}

Expr Evolution::derivePhi(const Instruction& phi) {
  const Block* block = phi.block();
  const Loop* loop = loops_->loopOf(block);
  if (loop == nullptr)
    return {};
  const bool isHeader = loop->header() == block;
  Agreement start;
  Agreement step;
  unsigned effort = stepSearchEffort;
  for (unsigned index = 0; index < phi.operandCount(); ++index) {
    Value* input = phi.operand(index);
    const bool comesRound = isHeader && loop->contains(phi.blocks()[index]);
    if (comesRound ? !step.add(distanceFrom(phi, input, effort)) : !start.add(of(input, block)))
      return isHeader ? deriveFollower(phi, *loop) : Expr();
  }
  if (!isHeader)
    return start.agreed && start.agreed->recursIn(*loop) ? start.agreed : Expr();
  if (!isInvariant(start.agreed, *loop) ||
      (!isInvariant(step.agreed, *loop) && !step.agreed->recursIn(*loop)))
    return {};
  return recurrence(start.agreed, step.agreed, *loop);
}

/// A phi that takes another recurrence's value round the loop is one step behind it, if it starts
/// there too. Rotation leaves these wherever the body uses a part of the test.
Expr Evolution::deriveFollower(const Instruction& phi, const Loop& loop) {
  if (phi.operandCount() != 2)
    return {};
  const unsigned entering = loop.contains(phi.blocks()[0]) ? 1 : 0;
  const Expr start = of(phi.operand(entering), phi.block());
  const Expr leader = of(phi.operand(1 - entering), phi.block());
  return leader->isAffineIn(loop) && leader->start() - leader->step() == start
             ? recurrence(start, leader->step(), loop)
             : Expr();
}

/// The expression that added to `phi` gives `value`, in the phi's width. It follows instructions
/// rather than expressions, so that nothing is cached in terms of the unsolved phi.
Expr Evolution::distanceFrom(const Instruction& phi, Value* value, unsigned& effort) {
  const unsigned bits = phi.type().bits();
  if (value == &phi)
    return constant(bits, 0);
  const auto* link = value->as<Instruction>();
  const Loop& loop = *loops_->loopOf(phi.block());
  if (link == nullptr || effort == 0 || !loop.contains(link->block()) || link->type().bits() < bits)
    return {};
  if (link->op() == Op::Phi &&
      (link->block() == phi.block() || loops_->loopOf(link->block()) != &loop))
    return {};
  --effort;
  const auto along = [&](unsigned index) {
    return distanceFrom(phi, link->operand(index), effort);
  };
  const auto plus = [&](Expr distance, Value* addend, const mpz_class& scale) {
    return distance ? distance + resize(of(addend, link->block()), bits) * scale : distance;
  };
  switch (link->op()) {
  case Op::Add: {
    const Expr distance = along(0);
    return distance ? plus(distance, link->operand(1), 1) : plus(along(1), link->operand(0), 1);
  }
  case Op::Sub: return plus(along(0), link->operand(1), -1);
  case Op::Trunc:
  case Op::ZExt:
  case Op::SExt: return along(0);
  case Op::Gep: {
    const AddressOffset offset = offsetOf(*link);
    Expr distance = along(0);
    for (const ScaledIndex& term : offset.terms)
      distance = plus(distance, term.index, term.scale);
    return distance ? distance + offset.constant : distance;
  }
  case Op::Phi: {
    Agreement distance;
    for (unsigned index = 0; index < link->operandCount(); ++index)
      if (!distance.add(along(index)))
        break;
    return distance.agreed;
  }
  default: return {};
  }
}

Expr Evolution::addressOf(const Instruction& access) {
  return isAccess(access) ? of(access.pointer(), access.block()) : Expr();
}

Expr Evolution::valueAfter(Expr recurrence, Expr count) {
  const unsigned bits = std::max(count->bits, recurrence->bits);
  return atIteration(recurrence, convert(count, bits, false, recurrence->loop->header()));
}

Expr Evolution::onExit(Value* value, const Loop& loop, const Block* exiting) {
  const Expr expr = of(value, loop.header());
  if (isInvariant(expr, loop))
    return expr;
  const Expr count = tripCount(loop).through(exiting);
  if (!count || !expr->recursIn(loop))
    return {};
  return valueAfter(expr, count);
}

Expr Evolution::atScope(Value* value, const Loop* scope) {
  Expr expr = of(value);
  const auto* instruction = value->as<Instruction>();
  const Loop* loop = instruction != nullptr ? loops_->loopOf(instruction->block()) : nullptr;
  for (; loop != nullptr && loop != scope; loop = loop->parent()) {
    if (isInvariant(expr, *loop))
      continue;
    // A value that some exit comes before may not have been computed in the last iteration.
    const TripCount trips = tripCount(*loop);
    const bool isLast = std::ranges::all_of(trips.exits, [&](const ExitCount& exit) {
      return dominators_->dominates(instruction->block(), exit.block);
    });
    if (!trips.exact || !expr->recursIn(*loop) || !isLast)
      return {};
    expr = valueAfter(expr, trips.exact);
  }
  return expr;
}

Value* Evolution::baseOf(Value* pointer) {
  while (true) {
    pointer = splitAddress(pointer).base;
    const Instruction* phi = match(pointer, Op::Phi);
    if (phi == nullptr || of(pointer) == leaf(pointer))
      return pointer;
    const auto entering = std::ranges::find_if(phi->blocks(), [&](const Block* from) {
      return !dominators_->dominates(phi->block(), from);
    });
    pointer = phi->incoming(*entering);
  }
}

} // namespace brisk::scev
