#include "transform/loop/expander.h"

#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk::loop {

using scev::Expr;
using scev::Kind;
using scev::Term;

namespace {

unsigned bytesOf(Expr expr) { return (expr->bits + 7) / 8; }
bool isPointerLeaf(Expr expr) { return expr->kind == Kind::Unknown && expr->hasPointer; }

/// The sum of the coefficients of the pointers in a sum: one for an address, none for a distance.
mpz_class pointerWeight(Expr expr) {
  mpz_class weight;
  for (const Term& term : termsOf(expr)) {
    if (isPointerLeaf(term.factor))
      weight += term.coefficient;
    else if (term.factor->kind == Kind::Recurrence)
      weight += pointerWeight(term.factor->start());
  }
  return weight;
}

struct Summand {
  mpz_class coefficient;
  Value* value;
};

/// Pairs each pointer that is added with one that is taken away, or else with a fixed address
/// made of the sum's constant.
void subtractPointers(Builder& builder, std::vector<Summand> pointers, mpz_class& constant,
                      std::vector<Summand>& summands) {
  for (Summand& added : pointers) {
    for (Summand& taken : pointers) {
      const mpz_class times = std::min<mpz_class>(added.coefficient, -taken.coefficient);
      if (times <= 0)
        continue;
      summands.push_back({times, builder.binary(Op::PtrDiff, added.value, taken.value)});
      added.coefficient -= times;
      taken.coefficient += times;
    }
  }
  Context& context = builder.context();
  for (const Summand& single : pointers) {
    if (single.coefficient == 0)
      continue;
    const int sign = sgn(single.coefficient);
    const mpz_class absorbed = abs(single.coefficient) == 1 ? std::exchange(constant, 0) : 0;
    Value* fixed = context.number(context.bytePointer(), absorbed * -sign);
    summands.push_back(
        {abs(single.coefficient), sign > 0 ? builder.binary(Op::PtrDiff, single.value, fixed)
                                           : builder.binary(Op::PtrDiff, fixed, single.value)});
  }
}

/// Y reaches only upwards, so a short walk downwards is an offset from where it ends.
Value* startWalk(Nest& nest, Expander& expander, Expr address, Value* base) {
  const Loop& loop = *address->loop;
  const scev::TripCount trips = nest.evolution().tripCount(loop);
  const mpz_class travel = -address->step()->signedConstant() * trips.constant().value_or(0);
  if (travel <= 0 || travel >= pageSize || !isRotated(loop))
    return expander.expandRecurrence(address, base);
  const Expr end = address->start() - travel;
  Value* bottom = expander.expand(end, *loop.preheader()->terminator(), base);
  Value* offset = expander.expandRecurrence(address - end);
  return Builder(*loop.header()->firstNonPhi()).offset(bottom, offset);
}

} // namespace

void countDown(Expander& expander, const Loop& loop, Expr iterations) {
  scev::Algebra& algebra = *iterations->algebra;
  const Expr remaining =
      algebra.recurrence(iterations, algebra.constant(iterations->bits, -1), loop);
  Value* left = expander.expandRecurrence(remaining)->incoming(loop.latch());
  Instruction& exit = *loop.latch()->terminator();
  stayWhile(exit, loop, Builder(exit).binaryWith(Op::Ne, left, 0));
}

void giveWalksPointers(Nest& nest, const Loop& loop) {
  scev::Evolution& evolution = nest.evolution();
  struct Walker {
    Instruction* access;
    Expr address;
    Value* base;
  };
  std::map<Expr, std::vector<Walker>> walks;
  for (Instruction* access : instructionsOf(loop)) {
    const Expr address = evolution.addressOf(*access);
    if (!address || !address->hasConstantStepIn(loop) || isStaticAddress(address->start()))
      continue;
    Value* base = evolution.baseOf(access->pointer());
    const Expr root = evolution.leaf(base);
    const bool isNear =
        fitsInPage(base) || evolution.bounds(address - root, access->block()).span() < pageSize;
    if (!isStaticAddress(root) || !isNear)
      walks[address->variablePart].push_back({access, address, base});
  }
  Expander expander(nest);
  for (const auto& entry : walks) {
    const std::vector<Walker>& walkers = entry.second;
    const Walker& lowest = *std::ranges::min_element(walkers, {}, [&](const Walker& each) {
      return *constantDifference(each.address, walkers[0].address);
    });
    Value* pointer = startWalk(nest, expander, lowest.address, lowest.base);
    for (const Walker& walker : walkers) {
      Builder builder(*walker.access);
      walker.access->setOperand(
          0, advance(builder, pointer, *constantDifference(walker.address, lowest.address)));
    }
  }
}

bool isStaticAddress(Expr address) {
  const Value* object = address->variablePart->value;
  return address->isConstant() ||
         (object != nullptr && (object->is<Global>() || match(object, Op::Alloca) != nullptr));
}

bool hasStaticBase(const SplitAddress& address) {
  return address.base->isConstant() || match(address.base, Op::Alloca) != nullptr;
}

bool fitsInPage(const Value* object) {
  const auto* variable = object->as<Variable>();
  // In a segment that the user named a walk may run on past the end, but it seldom does.
  if (variable != nullptr && variable->isDefined() && !variable->segment.empty())
    return variable->valueType().size() <= pageSize;
  return sizeOfObject(object).value_or(pageSize + 1) <= pageSize;
}

Cost additionCost(unsigned bytes) {
  return Cost{1, 2} + (bytes == 1 ? Cost{3, 4} : Cost{6, 8} * bytes);
}

Cost scalingCost(unsigned bytes, const mpz_class& factor) {
  const mpz_class magnitude = abs(factor);
  const long doublings = (mpz_sizeinbase(magnitude.get_mpz_t(), 2) - 1) % 8;
  const long additions = std::max<long>(mpz_popcount(magnitude.get_mpz_t()) - 1, 0);
  return (bytes == 1 ? Cost{1, 2} : Cost{2, 4} * bytes) * doublings +
         additionCost(bytes) * additions;
}

bool isDividedByTable(const Instruction& division) {
  return division.operand(1)->isConstant() && division.type().bits() <= 16;
}

Value* scale(Builder& builder, Value* value, const mpz_class& factor) {
  if (factor == 1)
    return value;
  const auto shift = exactLog2(factor);
  return shift ? builder.binaryWith(Op::Shl, value, *shift)
               : builder.binaryWith(Op::Mul, value, factor);
}

Value* advance(Builder& builder, Value* value, Value* amount) {
  if (value->type().isPointer())
    return builder.offset(value, amount);
  if (isZero(value) || isZero(amount))
    return isZero(value) ? amount : value;
  return value->is<Number>() ? builder.binary(Op::Add, amount, value)
                             : builder.binary(Op::Add, value, amount);
}

Value* advance(Builder& builder, Value* value, const mpz_class& amount) {
  return advance(builder, value, builder.integer(value->type().bits(), amount));
}

std::optional<Expander::Holder> Expander::findHolder(Expr expr, const Instruction& position,
                                                     bool asPointer) {
  const auto serves = [&](const Instruction* value) {
    return !value->isErased() && value->type().isPointer() == asPointer &&
           nest_.dominators().dominates(value, &position);
  };
  if (expr->kind == Kind::Unknown && expr->hasPointer == asPointer)
    return Holder{expr->value, 0};
  for (auto [each, end] = built_.equal_range(expr); each != end; ++each)
    if (serves(each->second))
      return Holder{each->second, 0};

  // Anything simpler than a recurrence is as cheap to build from its parts as from a relative.
  std::optional<Holder> relative;
  for (Instruction* value : evolution_.relativesOf(expr)) {
    const auto shortfall =
        serves(value) ? constantDifference(expr, evolution_.of(value)) : std::nullopt;
    if (shortfall == 0)
      return Holder{value, 0};
    if (shortfall && !relative && (expr->loop != nullptr || expr->variablePart->size > 4))
      relative = {value, *shortfall};
  }
  return relative;
}

bool Expander::fitsInByte(Expr expr, const Instruction& position) {
  return expr->bits > 8 && (expr->kind == Kind::Sum || expr->kind == Kind::Product) &&
         !expr->hasPointer && evolution_.bounds(expr, position.block()).read(expr->bits).high < 256;
}

/// What is invariant in the loops around the place is computed before them, unless they seldom get
/// as far as the place.
Instruction& Expander::coldestPlace(Expr expr, const Value* base, Instruction& place) {
  Instruction* coldest = &place;
  for (const Loop* loop = nest_.loops().loopOf(place.block());
       loop != nullptr && evolution_.isInvariant(expr, *loop) &&
       (base == nullptr || loop->isInvariant(base));
       loop = loop->parent())
    if (nest_.runs(loop->preheader()) < nest_.runs(coldest->block()))
      coldest = loop->preheader()->terminator();
  return *coldest;
}

Value* Expander::expand(Expr expr, Instruction& place, Value* base) {
  Instruction& position = expr->size > 1 ? coldestPlace(expr, base, place) : place;
  Builder builder(position);
  if (expr->isConstant())
    return builder.context().number(
        base != nullptr ? base->type() : builder.integerType(expr->bits), expr->constant);
  Value* value = nullptr;
  if (base != nullptr && isStaticAddress(expr))
    value = advance(builder, expr->variablePart->value, expr->offset);
  else if (const auto holder = findHolder(expr, position, base != nullptr))
    value = advance(builder, holder->value, holder->shortfall);
  else if (expr->kind == Kind::Recurrence)
    value = expandRecurrence(expr, base);
  else
    value = base != nullptr ? buildPointer(expr, position, base) : buildInteger(expr, position);
  if (auto* instruction = value->as<Instruction>())
    built_.emplace(expr, instruction);
  return value;
}

Instruction* Expander::expandRecurrence(Expr recurrence, Value* base) {
  const Loop& loop = *recurrence->loop;
  Instruction& entry = *loop.preheader()->terminator();
  Value* start = expand(recurrence->start(), entry, base);
  Value* step = recurrence->isAffineIn(loop) ? expand(recurrence->step(), entry)
                                             : expandRecurrence(recurrence->step());
  Instruction* phi = Builder(*loop.header()->first()).phi(start->type());
  Builder builder(endOfBody(loop));
  phi->addPair(start, loop.preheader());
  phi->addPair(advance(builder, phi, step), loop.latch());
  return phi;
}

/// The anchor is the part that points into the object. A sum may have lost `base` by cancelling it
/// against another pointer into the same one, or hold it inside a recurrence.
Value* Expander::buildPointer(Expr expr, Instruction& position, Value* base) {
  Expr anchor = evolution_.leaf(base)->variablePart;
  for (const Term& term : termsOf(expr))
    if (term.coefficient == 1 && pointerWeight(term.factor) == 1 &&
        !(expr - term.factor)->hasPointer)
      anchor = term.factor;
  if (isStaticAddress(anchor))
    anchor = anchor + (expr - anchor)->offset;
  Builder builder(position);
  const Expr distance = expr - anchor;
  Value* pointer = expand(anchor, position, base);
  if (distance->isConstant() || distance->offset == 0 || fitsInByte(distance, position))
    return builder.offset(pointer, expand(distance, position));
  return advance(builder, expand(expr->variablePart, position, base), expr->offset);
}

Value* Expander::buildInteger(Expr expr, Instruction& position) {
  Builder builder(position);
  if (fitsInByte(expr, position))
    return builder.resize(expand(evolution_.resize(expr, 8), position), expr->bits);
  const auto operand = [&](std::size_t index) { return expand(expr->operands[index], position); };
  switch (expr->kind) {
  case Kind::Truncate:
  case Kind::ZeroExtend:
  case Kind::SignExtend:
    return builder.resize(operand(0), expr->bits, expr->kind == Kind::SignExtend);
  case Kind::Quotient: {
    const auto shift = exactLog2(expr->operands[1]->constant);
    Value* dividend = operand(0);
    return shift ? builder.binaryWith(Op::LShr, dividend, *shift)
                 : builder.binary(Op::UDiv, dividend, operand(1));
  }
  case Kind::Product:
    if (!expr->operands[0]->isConstant()) {
      Value* product = operand(0);
      for (std::size_t index = 1; index < expr->operands.size(); ++index)
        product = builder.binary(Op::Mul, product, operand(index));
      return product;
    }
    [[fallthrough]];
  case Kind::Unknown:
  case Kind::Sum: return buildSum(expr, position);
  default: {
    Value* second = operand(0);
    Value* first = operand(1);
    return builder.select(builder.binary(orderOf(expr->kind), first, second), first, second);
  }
  }
}

Value* Expander::buildSum(Expr expr, Instruction& position) {
  Builder builder(position);
  mpz_class constant = expr->kind == Kind::Sum ? expr->operands[0]->constant : 0;
  std::vector<Summand> summands;
  std::vector<Summand> pointers;
  for (const Term& term : termsOf(expr)) {
    const mpz_class magnitude = abs(term.coefficient);
    const Expr scaled = term.factor * magnitude;
    if (isPointerLeaf(term.factor))
      pointers.push_back({term.coefficient, term.factor->value});
    else if (scaled != expr)
      summands.push_back({sgn(term.coefficient), expand(scaled, position)});
    else
      summands.push_back({term.coefficient, expand(term.factor, position)});
  }
  subtractPointers(builder, pointers, constant, summands);
  std::ranges::stable_partition(summands, [](const Summand& each) { return each.coefficient > 0; });

  const bool startsWithConstant = summands[0].coefficient < 0;
  Value* total = builder.integer(expr->bits, startsWithConstant ? std::exchange(constant, 0) : 0);
  for (const auto& [coefficient, value] : summands) {
    Value* scaled = scale(builder, value, abs(coefficient));
    total =
        coefficient > 0 ? advance(builder, total, scaled) : builder.binary(Op::Sub, total, scaled);
  }
  return advance(builder, total, constant);
}

Cost Expander::estimateSum(Expr expr, const Instruction& position, bool asPointer) {
  const std::vector<Term> terms = termsOf(expr);
  const bool foldsIntoBase = std::ranges::any_of(
      terms, [&](const Term& term) { return asPointer && isStaticAddress(term.factor); });
  const bool addsConstant = expr->kind == Kind::Sum && expr->operands[0]->isConstant();
  const long additions = terms.size() - (addsConstant && !foldsIntoBase ? 0 : 1);
  const bool isStep = terms.size() == 1 && abs(expr->operands[0]->signedConstant()) == 1;
  Cost cost = isStep && expr->bits == 8 ? Cost{1, 2} : additionCost(bytesOf(expr)) * additions;
  for (const Term& term : terms) {
    const Expr scaled = term.factor * abs(term.coefficient);
    if (scaled != expr)
      cost += estimate(scaled, position, isPointerLeaf(scaled));
    else
      cost += scalingCost(bytesOf(expr), term.coefficient) +
              estimate(term.factor, position, isPointerLeaf(term.factor));
  }
  return cost;
}

Cost Expander::estimate(Expr expr, const Instruction& position, bool asPointer) {
  const long bytes = bytesOf(expr);
  if (expr->isConstant() || expr->kind == Kind::Unknown || (asPointer && isStaticAddress(expr)))
    return {};
  const auto holder = findHolder(expr, position, asPointer);
  // A getelementptr that has only served accesses has not been computed.
  if (holder && holder->shortfall == 0 && match(holder->value, Op::Gep) == nullptr)
    return {};
  if (holder || expr->kind == Kind::Recurrence)
    return additionCost(bytes);
  if (fitsInByte(expr, position))
    return estimate(evolution_.resize(expr, 8), position);
  if (expr->kind == Kind::Sum || (expr->kind == Kind::Product && expr->operands[0]->isConstant()))
    return estimateSum(expr, position, asPointer);

  Cost cost;
  for (const Expr operand : expr->operands)
    cost += estimate(operand, position);
  switch (expr->kind) {
  case Kind::Truncate:
  case Kind::ZeroExtend: return cost;
  case Kind::Product:
    return cost + Cost{3 + 8 * bytes, 30 + 40 * bytes * bytes} * (expr->operands.size() - 1);
  case Kind::Quotient: {
    const Expr divisor = expr->operands[1];
    // A loop with a variable stride, as in Shell's sort, is seldom long enough to repay a division.
    const long caution = divisor->isConstant() ? 1 : 8;
    return cost + (exactLog2(divisor->constant)
                       ? scalingCost(bytes, divisor->constant)
                       : Cost{3 + 8 * bytes, 130 * bytes * bytes * caution});
  }
  default: return cost + additionCost(bytes) * 2;
  }
}

} // namespace brisk::loop
