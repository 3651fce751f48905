/// Pages of a fixed number of iterations, which one byte counts and indexes.
#include "transform/loop/pages/pages.h"
#include "transform/loop/replicate.h"
#include "transform/utils/patterns.h"

#include <algorithm>
#include <bit>

namespace brisk::loop {

namespace {

using scev::Expr;

constexpr long widestStride = 16;
constexpr long dearestCount = 120; ///< In cycles: less than a division.

/// What the loop's regular accesses have in common.
struct Walk {
  long stride = 1; ///< The widest, with its sign.
  unsigned pointers = 0;
  /// Whether a base may lie up to a page below its first access.
  bool mayBias = true;
  bool goesBothWays = false; ///< Then no one index serves.
};

Walk walkOf(Nest& nest, const Loop& loop) {
  Walk walk;
  std::vector<Expr> seen;
  for (const Instruction* access : instructionsOf(loop)) {
    const Expr address = nest.evolution().addressOf(*access);
    if (!address || !address->hasConstantStepIn(loop))
      continue;
    const long stride = address->step()->signedConstant().get_si();
    if (std::abs(stride) > widestStride)
      continue;
    walk.goesBothWays = walk.goesBothWays || (walk.pointers != 0 && stride * walk.stride < 0);
    if (walk.pointers == 0 || std::abs(stride) > std::abs(walk.stride))
      walk.stride = stride;
    walk.mayBias = walk.mayBias && mayIndexFromBelow(nest, *access);
    if (!std::ranges::contains(seen, address->variablePart)) {
      seen.push_back(address->variablePart);
      ++walk.pointers;
    }
  }
  return walk;
}

/// How the iterations fall into pages.
struct Division {
  long period; ///< The iterations in a full page.
  Expr count;  ///< Of the latch's test. Null when the pages are not counted.
  /// Whether a page that is not full comes first, so that every page ends alike.
  bool isShortPageFirst;
};

/// A number of iterations that fills most of a page and leaves none over.
std::optional<long> evenPeriod(const mpz_class& iterations, long longest) {
  for (long period = longest; period * 2 > longest; --period)
    if (iterations % period == 0)
      return period;
  return std::nullopt;
}

std::optional<Division> divide(Nest& nest, const Loop& loop, const Walk& walk) {
  const scev::TripCount trips = nest.evolution().tripCount(loop);
  const long period = pageSize / std::abs(walk.stride);
  if (trips.most && *trips.most < period)
    return std::nullopt;

  Expr count = isRotated(loop) ? trips.through(loop.latch()) : Expr();
  if (count && nest.evolution().bounds(count, loop.header()).read(count->bits).high <= 0xffff)
    count = nest.evolution().convert(count, 16, false, loop.header());
  if (!count || count->bits != 16) {
    const bool isPossible = walk.pointers != 0 && !walk.goesBothWays &&
                            (walk.stride > 0 || walk.mayBias) && !containsCall(loop);
    return isPossible ? std::optional(Division{period, {}, false}) : std::nullopt;
  }
  const bool isShortPageFirst = walk.mayBias || walk.stride < 0;
  if (count->isConstant()) {
    const auto even = evenPeriod(count->constant + 1, period);
    // Pages of one length can be unrolled, and then their test hardly costs.
    const bool endsAtZero = isShortPageFirst && pageSize % walk.stride == 0;
    if (even == period || (even && (!endsAtZero || nest.context.level == Level::O3)))
      return Division{*even, count, false};
  } else if (!std::has_single_bit(static_cast<unsigned long>(period))) {
    return std::nullopt;
  }
  return Division{period, count, isShortPageFirst};
}

/// The wide variables that must be put together from a page and an index after the loop.
long walkersHandedOn(Nest& nest, const Loop& loop) {
  return std::ranges::count_if(loop.header()->phis(), [&](Instruction* phi) {
    if (!scev::isEvolving(phi->type()) || phi->type().bits() <= 8 ||
        !nest.evolution().of(phi)->recursIn(loop))
      return false;
    return isUsedOutside(*phi, loop) ||
           isUsedOutside(*phi->incoming(loop.latch())->as<Instruction>(), loop);
  });
}

bool pays(Nest& nest, const Loop& loop, const Walk& walk, const Division& division) {
  const long pointers = walk.pointers;
  const bool isComputed = division.count && !division.count->isConstant();
  const long savedEach =
      (std::abs(walk.stride) == 1 ? 9 : 12) * std::max(pointers, 1L) + (division.count ? 3 : -5);
  const Cost extra = division.count ? Cost{isComputed ? 24 : 4, isComputed ? 40 : 10}
                                    : Cost{5 + 5 * pointers, 2 + 14 * walkersHandedOn(nest, loop)};
  const Cost counting =
      isComputed ? Expander(nest).estimate(division.count, *loop.preheader()->terminator())
                 : Cost{};
  if (counting.cycles > dearestCount)
    return false;
  return savedEach * nest.runs(loop.latch()) >
         nest.weigh(extra + Cost{-4 * pointers, 0}, loop.preheader());
}

class Paginator {
public:
  Paginator(Nest& nest, const Loop& loop, const Division& division)
      : nest_(nest), loop_(loop), division_(division), entry_(*loop.preheader()->terminator()) {}

  void run() {
    widenCounters();
    std::vector<std::pair<Instruction*, mpz_class>> variables; // With its step, if it gets a base.
    for (Instruction* phi : loop_.header()->phis()) {
      const Expr expr = scev::isEvolving(phi->type()) ? nest_.evolution().of(phi) : Expr();
      const bool hasBase = expr && expr->bits > 8 && expr->hasConstantStepIn(loop_);
      variables.emplace_back(phi, hasBase ? expr->step()->signedConstant() : 0);
    }
    countPages();
    const PageLoop pages(loop_);
    firstIndex_ = pages.carry(skipped_, entry_.integer(8, 0));
    for (const auto& [phi, step] : variables)
      step == 0 ? pages.carryOver(*phi) : rebase(pages, *phi, step);
    if (division_.count)
      closeCounted(pages);
    else
      closeUncounted(pages);
  }

private:
  /// Across pages nothing shows that a byte counter does not wrap, so its extensions get
  /// variables of their own.
  void widenCounters() {
    Expander expander(nest_);
    for (Instruction* each : instructionsOf(loop_)) {
      const Expr wide = matchExtension(each) != nullptr ? nest_.evolution().of(each) : Expr();
      if (wide && wide->hasConstantStepIn(loop_))
        each->replaceWith(expander.expandRecurrence(wide));
    }
  }

  void countPages() {
    skipped_ = entry_.integer(8, 0);
    if (!division_.count)
      return;
    const long period = division_.period;
    Value* count = Expander(nest_).expand(division_.count, *loop_.preheader()->terminator());
    const bool isKnown = count->is<Number>();
    const unsigned shift = std::countr_zero(static_cast<unsigned long>(period));
    Value* whole = isKnown ? entry_.binaryWith(Op::UDiv, count, period)
                           : entry_.binaryWith(Op::LShr, count, shift);
    Value* over = isKnown ? entry_.resize(entry_.binaryWith(Op::URem, count, period), 8)
                          : entry_.binaryWith(Op::And, entry_.resize(count, 8), period - 1);
    const mpz_class most = nest_.evolution().bounds(division_.count, loop_.header()).read(16).high;
    pageCount_ = advance(entry_, entry_.resize(whole, most / period < 256 ? 8 : 16), 1);
    lastLength_ = advance(entry_, over, 1);
    if (division_.isShortPageFirst)
      skipped_ = isKnown ? entry_.binary(Op::Sub, entry_.integer(8, period - 1), over)
                         : entry_.binaryWith(Op::Xor, over, period - 1);
  }

  /// A base is the value that the variable would have at the top of a full page.
  void rebase(const PageLoop& pages, Instruction& phi, const mpz_class& step) {
    const auto moved = [&](Builder builder, Value* value, Value* index, const mpz_class& by) {
      const unsigned bits = phi.type().bits();
      Value* distance = scale(builder, builder.resize(index, bits), abs(by));
      return advance(builder, value,
                     by > 0 ? distance
                            : builder.binary(Op::Sub, builder.integer(bits, 0), distance));
    };
    Instruction* base = pages.carryStepping(
        moved(entry_, phi.incoming(pages.start), skipped_, -step), step * division_.period);
    phi.setIncoming(pages.start,
                    moved(Builder(*pages.start->terminator()), base, firstIndex_, step));
  }

  void stepIndex(const PageLoop& pages, Block& block, Value* length) {
    Builder builder(*block.terminator());
    Instruction* index = Builder(*pages.header->first()).phi(firstIndex_->type());
    Value* next = advance(builder, index, 1);
    index->addPair(firstIndex_, pages.start);
    index->addPair(next, &block);
    pages.closePage(block, builder.binary(Op::Ne, next, length));
  }

  void closeCounted(const PageLoop& pages) {
    Instruction* left = pages.carryStepping(pageCount_, -1);
    Value* length = entry_.integer(8, division_.period);
    if (!division_.isShortPageFirst && lastLength_ != length) {
      Builder builder(*pages.start->terminator());
      length = builder.select(builder.binaryWith(Op::Eq, left, 1), lastLength_, length);
    }
    pages.takeExit();
    stepIndex(pages, *pages.latch, length);
    pages.closeWalk(
        Builder(*pages.end->terminator()).binaryWith(Op::Ne, left->incoming(pages.end), 0));
  }

  void closeUncounted(const PageLoop& pages) {
    stepIndex(pages,
              pages.exit == nullptr ? *pages.latch : *pages.latch->splitEdgeTo(*pages.header),
              entry_.integer(8, division_.period));
  }

  Nest& nest_;
  const Loop& loop_;
  Division division_;
  Builder entry_;
  Value* pageCount_ = nullptr;
  Value* lastLength_ = nullptr;
  Value* skipped_ = nullptr; ///< The iterations that the first page lacks.
  Instruction* firstIndex_ = nullptr;
};

} // namespace

Changed splitOffWholePages(Nest& nest, const Loop& loop) {
  const Walk walk = walkOf(nest, loop);
  const auto division = divide(nest, loop, walk);
  if (!division || !division->count || division->count->isConstant() || walk.pointers == 0 ||
      !pays(nest, loop, walk, *division))
    return Changed::No;
  constexpr double cyclesToStartPages = 35, cyclesToCountWithinPage = 2;
  if (!spend(nest.context, sizeOf(loop) / 2,
             cyclesToStartPages * nest.runs(loop.preheader()) +
                 cyclesToCountWithinPage * nest.runs(loop.latch())))
    return Changed::No;
  nest.did(loop, "loops split at a page", "this loop has a copy that does its whole pages");
  giveWalksPointers(nest, loop);
  Instruction& entry = *loop.preheader()->terminator();
  Expander expander(nest);
  Value* count = expander.expand(division->count, entry);
  Value* lowCount = expander.expand(nest.evolution().resize(division->count, 8), entry);
  Builder builder(entry);
  Value* whole = builder.binaryWith(Op::And, count, -division->period);
  Value* rest = advance(builder, builder.binaryWith(Op::And, lowCount, division->period - 1), 1);
  closeOverExits(loop, nest.dominators());
  splitAfter(loop, whole, rest);
  return Changed::Yes;
}

Changed paginateByCount(Nest& nest, const Loop& loop) {
  if (nest.oftenEntersInnerLoop(loop))
    return Changed::No;
  const Walk walk = walkOf(nest, loop);
  const auto division = divide(nest, loop, walk);
  if (!division || !pays(nest, loop, walk, *division))
    return Changed::No;
  nest.did(loop, "loops split into pages", "this loop walks page by page, with a byte index");
  Paginator(nest, loop, *division).run();
  return Changed::Yes;
}

} // namespace brisk::loop
