#include "transform/loop/induction/supply.h"

#include "transform/loop/pages/pages.h"

#include <algorithm>

namespace brisk::loop {

using scev::Expr;

namespace {

using Role = Need::Role;

constexpr Cost absoluteByte{3, 4};
constexpr Cost indirectByte{2, 5};
constexpr Cost stepOfY{1, 2};
constexpr Cost loadOfY{2, 2};
constexpr Cost storeOfIndex{3, 4};
constexpr Cost zeroPageByte{2, 0}; ///< Scarce enough to count double.

long bytesOf(Expr expr) { return expr->bits / 8; }

std::optional<mpz_class> ratioOf(Expr wanted, Expr offered) {
  if (wanted == offered)
    return 1;
  if (wanted == offered * -1)
    return -1;
  if (!wanted->isConstant() || !offered->isConstant() ||
      wanted->signedConstant() % offered->signedConstant() != 0)
    return std::nullopt;
  return wanted->signedConstant() / offered->signedConstant();
}

class Pricer {
public:
  Pricer(Problem& problem, const Need& need, Supply& supply)
      : nest_(problem.nest), loop_(problem.loop), evolution_(problem.nest.evolution()), need_(need),
        supply_(supply) {}

  /// `variable` is the candidate in the need's width.
  void priceValue(Expr variable) {
    const long bytes = bytesOf(need_.expr);
    const Expr rest = supply_.rest;
    const bool isByte = reachOf(variable * abs(supply_.ratio)).high < 256;
    supply_.derivation = scalingCost(isByte ? 1 : bytes, supply_.ratio);
    if (supply_.ratio > 0 && rest->equals(0))
      return;
    if (supply_.ratio > 0 && bytes == 1 && (rest->equals(1) || rest->equals(-1)))
      supply_.derivation += {2, 4};
    else if (supply_.ratio > 0 && bytes > 1 && isByte && trailingZeros(rest) >= 8)
      supply_.derivation += {2, 3};
    else
      supply_.derivation += additionCost(bytes);
  }

  void priceAccessFromPointer() {
    const scev::Interval offset = reachOf(supply_.rest);
    supply_.isIndirect = true;
    supply_.each = (indirectByte + loadOfY) * size();
    if (offset.high + size() > 256)
      supply_.derivation = additionCost(2);
  }

  void priceAccessFromInteger(Expr variable) {
    const Expr index = variable * supply_.ratio;
    const scev::Interval reach = reachOf(index);
    const bool isStatic = isStaticAddress(supply_.rest);
    if (supply_.ratio < 0 || reach.high + (isStatic ? 1 : size()) > 256) {
      // The index's low byte goes in Y, and its high byte is added to a copy of the base.
      supply_.isIndirect = true;
      supply_.each = indirectByte * size() + stepOfY * (size() - 1);
      supply_.derivation =
          scalingCost(2, supply_.ratio) +
          (supply_.ratio > 0 && size() == 1 ? Cost{12, 16} : additionCost(2) + loadOfY);
      return;
    }
    supply_.isIndirect = !isStatic;
    supply_.derived = index;
    supply_.each =
        isStatic ? absoluteByte * size() : indirectByte * size() + stepOfY * (2 * size() - 2);
    if (need_.user().op() == Op::Load && reach.low + reach.high > 300)
      supply_.each.cycles += size(); // It nearly always crosses a page.
    if (supply_.ratio != 1)
      supply_.derivation = scalingCost(1, supply_.ratio) + stepOfY * 2;
    supply_.isBaseSafe = isBaseSafe(index);
  }

private:
  [[nodiscard]] long size() const { return need_.user().accessType().size(); }

  scev::Interval reachOf(Expr expr) {
    return evolution_.bounds(expr, loop_.header()).read(expr->bits);
  }

  /// A walk whose short page comes first has its bases below its first access already.
  bool isStartOfPage() {
    const Expr rest = supply_.rest;
    return rest->loop != nullptr && rest->loop == loop_.parent() && rest->step()->equals(256) &&
           mayIndexFromBelow(nest_, need_.user());
  }

  bool isBaseSafe(Expr index) {
    if (index->start()->equals(0) || isStartOfPage())
      return true;
    const scev::TripCount trips = evolution_.tripCount(loop_);
    const Expr count = trips.through(loop_.latch());
    if (count &&
        evolution_.atIteration(index, evolution_.convert(count, 16, false, loop_.header()))
            ->equals(0))
      return true;
    const Expr fromRoot = supply_.rest - evolution_.leaf(need_.base);
    const mpz_class lowest = evolution_.bounds(fromRoot, loop_.header()).read(16, true).low;
    const auto objectSize = sizeOfObject(need_.base);
    return lowest >= 0 ||
           (need_.user().has(Flag::Private) && objectSize && (lowest == -1 || *objectSize > 255));
  }

  Nest& nest_;
  const Loop& loop_;
  scev::Evolution& evolution_;
  const Need& need_;
  Supply& supply_;
};

Cost setUpCost(const Problem& problem, Expander& expander, const Need& need, const Supply& supply) {
  const Instruction& place =
      need.role == Role::Result ? *need.position : *problem.loop.preheader()->terminator();
  const Cost cost = expander.estimate(supply.rest, place, supply.restBase != nullptr);
  return cost.bytes == 0 || need.role == Role::Result ? cost
                                                      : cost + zeroPageByte * bytesOf(supply.rest);
}

/// `i <= n` has no branch of its own, so it is made as `n >= i`, with `i` out of its register.
bool isMadeInReverse(const Need& test) {
  const Op op = toUnsigned(test.use.index == 0 ? test.user().op() : swapped(test.user().op()));
  return (op == Op::ULe || op == Op::UGt) && !test.user().operand(1)->isConstant();
}

} // namespace

Shift fullStep(const Candidate& candidate) {
  const Expr step = candidate.expr->step();
  return step->isConstant() && step->bits <= 32 ? step->signedConstant().get_si() : 1;
}

Expr shifted(const Candidate& candidate, Shift shift) {
  const Expr step = candidate.expr->step();
  return step->isConstant() && step->bits <= 32 ? candidate.expr + shift
                                                : candidate.expr + step * shift;
}

Cost stepCost(const Candidate& candidate, Shift amount) {
  const long bytes = bytesOf(candidate.expr);
  if (amount == 0)
    return {};
  if (!candidate.expr->step()->isConstant())
    return bytes == 1 ? Cost{5, 9} : additionCost(bytes) + Cost{0, 2};
  if (bytes == 1)
    return stepOfY * std::min(std::abs(amount), 4L);
  if (std::abs(amount) == 1)
    return {4 * bytes - (amount > 0 ? 2 : 0), amount > 0 ? 8 : 11};
  if (amount == 256 || amount == -256)
    return {2 * bytes - 2, 5};
  return std::abs(amount) < 256 ? Cost{3 + 4 * bytes, 13} : additionCost(bytes);
}

std::optional<Supply> supplyValue(Problem& problem, Expander& expander, const Need& need,
                                  const Candidate& candidate, Shift shift) {
  scev::Evolution& evolution = problem.nest.evolution();
  const Expr variable =
      evolution.convert(shifted(candidate, shift), need.expr->bits, false, problem.loop.header());
  if (!variable->isAffineIn(problem.loop))
    return std::nullopt;
  const auto ratio = ratioOf(need.expr->step(), variable->step());
  if (!ratio)
    return std::nullopt;
  Supply supply{Supply::Form::Linear, need.expr - variable * *ratio, need.base, *ratio};
  supply.derived = need.expr;
  Pricer pricer(problem, need, supply);
  if (candidate.base != nullptr) {
    if (candidate.base != need.base || *ratio != 1 || supply.rest->hasPointer)
      return std::nullopt;
    supply.restBase = nullptr;
  }
  if (need.role != Role::Address)
    pricer.priceValue(variable);
  else if (candidate.base != nullptr)
    pricer.priceAccessFromPointer();
  else
    pricer.priceAccessFromInteger(variable);
  if (need.role == Role::Test)
    supply.each = costOf(need.user()) + (isMadeInReverse(need) ? storeOfIndex : Cost{});
  supply.setUp = setUpCost(problem, expander, need, supply);
  return supply;
}

std::optional<Supply> supplyTest(Problem& problem, Expander& expander, const Need& need,
                                 const Candidate& candidate, Shift shift) {
  const Expr variable = shifted(candidate, shift);
  const Expr step = variable->step();
  if (!step->isConstant() || (*need.count.most >> (step->bits - trailingZeros(step))) != 0)
    return std::nullopt;
  Supply supply{Supply::Form::NotEqual,
                problem.nest.evolution().valueAfter(variable, need.count.exact), candidate.base};
  supply.setUp = setUpCost(problem, expander, need, supply);
  const Expr last = supply.rest;
  const bool isFixed = last->isConstant() || (candidate.base != nullptr && isStaticAddress(last));
  if (!candidate.isByte()) {
    // The high bytes are compared only when the low ones agree.
    supply.each = {6 * bytesOf(variable) - (last->equals(0) ? 6 : 0), isFixed ? 6 : 7};
    return supply;
  }
  const bool hasJustStepped = need.isAfterStep;
  const scev::Interval before =
      problem.nest.evolution().bounds(variable - step, problem.loop.header()).read(8);
  if (isFixed && last->signedConstant() < 0 && before.high < 128)
    supply.form = Supply::Form::Positive;
  if (!hasJustStepped || (supply.form == Supply::Form::NotEqual && !last->equals(0)))
    supply.each = {2, isFixed ? 2 : 3};
  return supply;
}

std::optional<Supply> supplyClosedForm(Problem& problem, Expander& expander, const Need& need) {
  if (need.role != Role::Result || !need.count.exact)
    return std::nullopt;
  Supply supply{Supply::Form::Closed,
                problem.nest.evolution().valueAfter(need.expr, need.count.exact), need.base};
  supply.setUp = setUpCost(problem, expander, need, supply);
  return supply;
}

} // namespace brisk::loop
