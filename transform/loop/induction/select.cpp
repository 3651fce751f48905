/// The pass that chooses induction variables, and the rewrites that first bring hidden ones out.
#include "transform/loop/induction/plan.h"
#include "transform/loop/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace brisk {

namespace {

using namespace loop;
using scev::Expr;

constexpr std::size_t mostNeeds = 160;

/// A product of two counters, such as `i * i`, becomes a sum of sums.
void reduceProducts(Nest& nest, const Loop& loop) {
  Expander expander(nest);
  for (Instruction* product : instructionsOf(loop)) {
    if (product->isErased() || product->op() != Op::Mul)
      continue;
    const Expr expr = nest.evolution().of(product);
    if (!expr->recursIn(loop) || !expr->step()->isAffineIn(loop) ||
        product->operand(1)->isConstant())
      continue;
    const Instruction& entry = *loop.preheader()->terminator();
    const Cost stepping = additionCost(product->type().size()) * 2;
    const Cost setUp = expander.estimate(expr->start(), entry) +
                       expander.estimate(expr->step()->start(), entry) + stepping;
    if (nest.weigh(setUp, entry.block()) + nest.weigh(stepping, loop.latch()) >=
        nest.weigh(costOf(*product), product->block()))
      continue;
    product->replaceWith(expander.expandRecurrence(expr));
    nest.did(loop, "products reduced to sums", "a multiplication in this loop becomes additions");
  }
}

/// In `map[(camera + x) >> 3]` a short loop changes little of the wide counter. It is shifted once,
/// before the loop, and what the loop adds is shifted as a byte.
void splitShifts(Nest& nest, const Loop& loop) {
  scev::Evolution& evolution = nest.evolution();
  const auto most = evolution.tripCount(loop).most;
  if (!most || *most >= pageSize || nest.context.level == Level::Oz)
    return;
  Expander expander(nest);
  for (Instruction* each : instructionsOf(loop)) {
    const bool isSigned = each->op() == Op::AShr;
    const auto shift = matchConstant(each, isSigned ? Op::AShr : Op::LShr);
    if (!shift || each->type().bits() != 16 || shift->constant() >= 8 ||
        nest.isSeldom(each->block(), loop) || evolution.of(each)->recursIn(loop))
      continue;
    const Expr counter = evolution.of(shift->value, each->block());
    if (!counter->hasConstantStepIn(loop))
      continue;
    const unsigned count = shift->number->toUnsigned();
    const mpz_class mask = trailingZeros(counter->start()) >= count ? 0 : (1U << count) - 1;
    if (mask + counter->step()->constant * *most >= pageSize ||
        !evolution.staysInType(counter, isSigned))
      continue;
    Builder entry(*loop.preheader()->terminator());
    Value* start = expander.expand(counter->start(), *loop.preheader()->terminator());
    Value* low =
        mask == 0 ? entry.integer(8, 0) : entry.binaryWith(Op::And, entry.resize(start, 8), mask);
    Value* high = entry.binaryWith(each->op(), start, count);
    Value* byte = expander.expandRecurrence(
        evolution.recurrence(evolution.leaf(low), evolution.resize(counter->step(), 8), loop));
    Builder builder(*each);
    each->replaceWith(
        advance(builder, high, builder.resize(builder.binaryWith(Op::LShr, byte, count), 16)));
    evolution.forget(loop);
    nest.did(loop, "shifts of counters split", "this loop shifts only a byte of its counter");
  }
}

/// The constant terms of a loop's addresses, by the rest.
using Neighbours = std::map<Expr, std::set<long>>;

long constantTermOf(Expr address) { return wrapSigned(address->offset, 16).get_si(); }

/// From the lowest of three or more neighbours that Y can tell apart, or else zero.
long distanceFromFirst(Expr address, Neighbours& neighbours) {
  const std::set<long>& offsets = neighbours[address->variablePart];
  return offsets.size() >= 3 && *offsets.rbegin() - *offsets.begin() < pageSize / 2
             ? constantTermOf(address) - *offsets.begin()
             : 0;
}

/// In `rows[y][f(x)]` the row's address is regular although the whole is not. Setting it apart
/// takes it out of the loop or makes it an induction variable.
void separateRows(Nest& nest, const Loop& loop) {
  scev::Evolution& evolution = nest.evolution();
  Expander expander(nest);
  std::vector<Instruction*> accesses;
  Neighbours neighbours;
  for (Instruction* access : instructionsOf(loop))
    if (isAccess(*access) && nest.loops().loopOf(access->block()) == &loop) {
      accesses.push_back(access);
      const Expr address = evolution.of(access->pointer(), access->block());
      neighbours[address->variablePart].insert(constantTermOf(address));
    }
  for (Instruction* access : accesses) {
    if (access->isErased())
      continue;
    Value* pointer = access->pointer();
    const Expr address = evolution.of(pointer, access->block());
    if (address->kind != scev::Kind::Sum || evolution.isInvariant(address, loop))
      continue;
    Value* base = evolution.baseOf(pointer);
    Expr row = evolution.constant(16, 0);
    for (const Expr part : address->operands)
      if (evolution.isInvariant(part, loop) || part->isAffineIn(loop))
        row = row + part;
    const Expr column = address - row;
    const Expr offset = address - evolution.leaf(base);
    if (column->hasPointer || !loop.isInvariant(base))
      continue;
    const auto fitsY = [&](Expr index) {
      return evolution.bounds(index, access->block()).read(16).high < 256;
    };
    const bool isStatic = isStaticAddress(evolution.leaf(base));
    // A member's offset needs no pointer of its own, unless it keeps the subscript out of Y.
    const bool isMember = row->variablePart->size == 1;
    if (isMember ? isStaticAddress(row) || !fitsY(column) || fitsY(address - row->variablePart)
                 : isStatic && (fitsInPage(base) || fitsY(offset)))
      continue;
    Instruction& place = row->recursIn(loop) ? *access : *loop.preheader()->terminator();
    // A wide column takes an addition for each start, so several neighbours do better to share one.
    const long member = fitsY(column) ? 0 : distanceFromFirst(address, neighbours);
    Value* start = expander.expand(row - evolution.constant(16, member), place, base);
    Builder builder(*access);
    access->setOperand(
        0, advance(builder, builder.offset(start, expander.expand(column, *access)), member));
    eraseIfDead(pointer);
  }
}

/// `i <= n` has no branch of its own, and as `n >= i` it wants `n` in a register. So the bound is
/// moved by one, before the loop.
void makeBoundsExclusive(Nest& nest, const Loop& loop) {
  for (const Edge exit : loop.exits()) {
    const auto found = testOf(*exit.from->terminator(), loop);
    if (!found || !found->comparison->hasOneUse())
      continue;
    const auto [comparison, stays, moving, bound] = found->againstInvariant(loop);
    const Op order = toUnsigned(stays);
    if ((order != Op::ULe && order != Op::UGt) || !loop.isInvariant(bound) || bound->isConstant() ||
        !bound->type().isInteger())
      continue;
    const unsigned bits = bound->type().bits();
    const bool isSigned = isSignedComparison(stays);
    scev::Evolution& evolution = nest.evolution();
    if (evolution.bounds(evolution.leaf(bound), loop.header()).read(bits, isSigned).high ==
        scev::Interval::all(bits, isSigned).high)
      continue;
    Builder entry(*loop.preheader()->terminator());
    Instruction& branch = *exit.from->terminator();
    stayWhile(branch, loop,
              Builder(branch).binary(inverted(swapped(stays)), moving, advance(entry, bound, 1)));
    eraseIfDead(comparison);
  }
}

std::string describe(const Plan& plan, const Problem& problem) {
  std::map<std::size_t, const Candidate*> used;
  unsigned indexed = 0;
  for (std::size_t index = 0; index < plan.size(); ++index) {
    if (plan[index].supply.form == Supply::Form::Closed)
      continue;
    const Candidate& candidate = problem.candidates[plan[index].candidate];
    used[plan[index].candidate] = &candidate;
    indexed += candidate.isByte() && problem.needs[index].role == Need::Role::Address ? 1 : 0;
  }
  const auto bytes =
      std::ranges::count_if(used, [](const auto& each) { return each.second->isByte(); });
  const auto counted = [](std::size_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
  };
  const std::size_t wide = used.size() - bytes;
  std::string text = "this loop steps ";
  if (bytes != 0 || wide == 0)
    text += counted(bytes, "byte", "bytes");
  if (indexed != 0)
    text += ", indexing " + counted(indexed, "access", "accesses") + (wide != 0 ? "," : "");
  if (wide != 0)
    text += (bytes != 0 ? " and " : "") + counted(wide, "wider variable", "wider variables");
  return text;
}

void reportCount(Nest& nest, const Loop& loop) {
  const scev::TripCount trips = nest.evolution().tripCount(loop);
  nest.context.count(trips.exact  ? "trip counts solved"
                     : trips.most ? "trip counts only bounded"
                                  : "trip counts not solved");
  if (!trips.most && !trips.exits.empty())
    nest.missed(loop, "this loop's iterations cannot be counted or bounded in advance");
}

Changed selectFor(Nest& nest, const Loop& loop) {
  reportCount(nest, loop);
  if (isDelay(loop))
    return Changed::No;
  reduceProducts(nest, loop);
  splitShifts(nest, loop);
  separateRows(nest, loop);
  makeBoundsExclusive(nest, loop);
  nest.evolution().forget(loop);

  Problem problem{nest, loop};
  findNeeds(problem);
  if (problem.moving.empty() || problem.needs.size() > mostNeeds)
    return Changed::Yes;
  findCandidates(problem);
  Expander expander(nest);
  if (const std::optional<Plan> plan = choosePlan(problem, expander)) {
    nest.did(loop, "loops given induction variables", describe(*plan, problem));
    carryOut(*plan, problem, expander);
  }
  return Changed::Yes;
}

} // namespace

Changed selectInductionVariables(Function& function, PassContext& context) {
  context.hasChosenSteps = true;
  return visitLoops(function, context, Order::InnerFirst, selectFor);
}

} // namespace brisk
