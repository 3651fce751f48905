/// Splits a long walk into pages: an outer loop that moves the bases, around an inner one that is
/// short enough for a byte index. Choosing the induction variables of each does the rest.
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"

#include <algorithm>
#include <bit>

namespace brisk {

namespace {

using namespace loop;
using scev::Expr;

constexpr long page = 256;
constexpr long widestStride = 16;
constexpr long slowestBody = 400; ///< In cycles. Beyond it the index hardly matters.

/// What the loop's regular accesses have in common.
struct Walk {
  long stride = 1; ///< The widest, with its sign.
  unsigned pointers = 0;
  /// Whether a base may lie up to a page below its first access.
  bool mayBias = true;
};

Walk walkOf(Nest& nest, const Loop& loop) {
  Walk walk;
  std::vector<Expr> seen;
  for (const Instruction* access : instructionsOf(loop)) {
    if (access->op() != Op::Load && access->op() != Op::Store)
      continue;
    const Expr address = nest.evolution().of(access->pointer(), access->block());
    if (!address->recursIn(loop) || !address->step()->isConstant())
      continue;
    const long stride = address->step()->signedConstant().get_si();
    if (std::abs(stride) > widestStride)
      continue;
    if (walk.pointers == 0 || std::abs(stride) > std::abs(walk.stride))
      walk.stride = stride;
    const auto size = scev::sizeOfObject(nest.evolution().baseOf(access->pointer()));
    walk.mayBias = walk.mayBias && access->has(Flag::Private) && size >= page;
    if (std::ranges::count(seen, address->variablePart) == 0) {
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
  const long period = page / std::abs(walk.stride);
  if (trips.most && *trips.most < period)
    return std::nullopt;
  const bool isPowerOfTwo = (period & (period - 1)) == 0;
  Expr count = isRotated(loop) ? trips.through(loop.latch()) : Expr();
  if (count && nest.evolution().bounds(count, loop.header()).read(count->bits).high <= 0xffff)
    count = nest.evolution().convert(count, 16, false, loop.header());
  if (!count || count->bits != 16) {
    const bool isPossible =
        walk.pointers != 0 && (walk.stride > 0 || walk.mayBias) && !containsCall(loop);
    return isPossible ? std::optional(Division{period, {}, false}) : std::nullopt;
  }
  const bool isShortPageFirst = walk.mayBias || walk.stride < 0;
  if (count->isConstant()) {
    const auto even = evenPeriod(count->constant + 1, period);
    if (even == period || (even && !(isShortPageFirst && page % walk.stride == 0)))
      return Division{*even, count, false};
  } else if (!isPowerOfTwo) {
    return std::nullopt;
  }
  return Division{period, count, isShortPageFirst};
}

bool pays(Nest& nest, const Loop& loop, const Walk& walk, const Division& division) {
  double cycles = 0;
  for (const Block* block : loop.blocks())
    cycles += costOf(*block).cycles * nest.runs(block) / nest.runs(loop.header());
  if (cycles > slowestBody)
    return false;
  const long pointers = walk.pointers;
  const bool isComputed = division.count && !division.count->isConstant();
  const long savedEach =
      (std::abs(walk.stride) == 1 ? 9 : 12) * std::max(pointers, 1L) + (division.count ? 3 : -5);
  const Cost extra = division.count ? Cost{isComputed ? 24 : 4, isComputed ? 40 : 10}
                                    : Cost{5 + 5 * pointers, 4 + 14 * pointers};
  return savedEach * nest.runs(loop.latch()) >
         nest.weigh(extra + Cost{-4 * pointers, 0}, loop.preheader());
}

class Paginator {
public:
  Paginator(Nest& nest, const Loop& loop, const Division& division)
      : nest_(nest), loop_(loop), division_(division), header_(loop.header()),
        preheader_(loop.preheader()), latch_(loop.latch()), entry_(*preheader_->terminator()) {}

  void run() {
    for (Instruction* phi : header_->phis()) {
      const Expr expr = scev::isEvolving(phi->type()) ? nest_.evolution().of(phi) : Expr();
      const bool hasBase =
          expr && expr->bits > 8 && expr->recursIn(loop_) && expr->step()->isConstant();
      variables_.emplace_back(phi, hasBase ? expr->step()->signedConstant() : 0);
    }
    countPages();
    Block* exit = division_.count ? exitOfLatch() : nullptr;
    pageStart_ = preheader_->splitEdgeTo(*header_);
    pageStart_->name = "page";
    pageEnd_ = exit != nullptr ? latch_->splitEdgeTo(*exit) : nest_.function.addBlock();
    firstIndex_ = carry(skipped_, entry_.integer(8, 0));
    for (const auto& [phi, step] : variables_)
      step == 0 ? carryOver(*phi) : rebase(*phi, step);
    if (exit != nullptr)
      closeCounted(exit);
    else
      closeUncounted();
  }

private:
  [[nodiscard]] Block* exitOfLatch() const {
    const std::span<Block* const> targets = latch_->terminator()->blocks();
    return targets[targets[0] == header_ ? 1 : 0];
  }

  void countPages() {
    skipped_ = entry_.integer(8, 0);
    if (!division_.count)
      return;
    const long period = division_.period;
    Value* count = Expander(nest_).expand(division_.count, *preheader_->terminator());
    const bool isKnown = count->is<Number>();
    const unsigned shift = std::countr_zero(static_cast<unsigned long>(period));
    Value* whole = isKnown ? entry_.binaryWith(Op::UDiv, count, period)
                           : entry_.binaryWith(Op::LShr, count, shift);
    Value* over = isKnown ? entry_.resize(entry_.binaryWith(Op::URem, count, period), 8)
                          : entry_.binaryWith(Op::And, entry_.resize(count, 8), period - 1);
    const mpz_class most = nest_.evolution().bounds(division_.count, header_).read(16).high;
    pages_ = advance(entry_, entry_.resize(whole, most / period < 256 ? 8 : 16), 1);
    lastLength_ = advance(entry_, over, 1);
    if (division_.isShortPageFirst)
      skipped_ = isKnown ? entry_.binary(Op::Sub, entry_.integer(8, period - 1), over)
                         : entry_.binaryWith(Op::Xor, over, period - 1);
  }

  Instruction* carry(Value* first, Value* later) {
    Instruction* phi = Builder(*pageStart_->first()).phi(first->type());
    phi->addPair(first, preheader_);
    phi->addPair(later, pageEnd_);
    return phi;
  }

  [[nodiscard]] Builder atPageEnd() const {
    return pageEnd_->terminator() != nullptr ? Builder(*pageEnd_->terminator())
                                             : Builder(*pageEnd_, entry_.location);
  }

  void carryOver(Instruction& phi) {
    phi.setIncoming(pageStart_, carry(phi.incoming(pageStart_), phi.incoming(latch_)));
  }

  /// A base is the value that the variable would have at the top of a full page.
  void rebase(Instruction& phi, const mpz_class& step) {
    const auto moved = [&](Builder builder, Value* value, Value* index, const mpz_class& by) {
      const unsigned bits = phi.type().bits();
      Value* distance = scale(builder, builder.resize(index, bits), abs(by));
      return advance(builder, value,
                     by > 0 ? distance
                            : builder.binary(Op::Sub, builder.integer(bits, 0), distance));
    };
    Value* first = moved(entry_, phi.incoming(pageStart_), skipped_, -step);
    Instruction* base = carry(first, first);
    Builder ending = atPageEnd();
    base->setIncoming(pageEnd_, advance(ending, base, step * division_.period));
    phi.setIncoming(pageStart_, moved(Builder(*pageStart_->terminator()), base, firstIndex_, step));
  }

  /// Returns whether the page goes on.
  Value* stepIndex(Builder builder, Value* length) {
    Instruction* index = Builder(*header_->first()).phi(firstIndex_->type());
    Value* next = advance(builder, index, 1);
    index->addPair(firstIndex_, pageStart_);
    index->addPair(next, &builder.block());
    return builder.binary(Op::Ne, next, length);
  }

  void closeCounted(Block* exit) {
    Instruction* left = carry(pages_, pages_);
    Value* length = entry_.integer(8, division_.period);
    if (!division_.isShortPageFirst && lastLength_ != length) {
      Builder builder(*pageStart_->terminator());
      length = builder.select(builder.binaryWith(Op::Eq, left, 1), lastLength_, length);
    }
    stayWhile(*latch_->terminator(), loop_, stepIndex(Builder(*latch_->terminator()), length));

    Builder ending = atPageEnd();
    Value* fewer = advance(ending, left, -1);
    left->setIncoming(pageEnd_, fewer);
    ending.branch(ending.binaryWith(Op::Ne, fewer, 0), pageStart_, exit);
    pageEnd_->last()->erase();
  }

  void closeUncounted() {
    atPageEnd().jump(pageStart_);
    Block* step = latch_->terminator()->op() == Op::Jump ? latch_ : latch_->splitEdgeTo(*header_);
    Builder builder(*step->terminator());
    builder.branch(stepIndex(builder, builder.integer(8, division_.period)), header_, pageEnd_);
    step->last()->erase();
  }

  Nest& nest_;
  const Loop& loop_;
  Division division_;
  Block *header_, *preheader_, *latch_;
  Block *pageStart_ = nullptr, *pageEnd_ = nullptr;
  Builder entry_;
  std::vector<std::pair<Instruction*, mpz_class>> variables_; ///< With its step, if it gets a base.
  Value* pages_ = nullptr;
  Value* lastLength_ = nullptr;
  Value* skipped_ = nullptr; ///< The iterations that the first page lacks.
  Instruction* firstIndex_ = nullptr;
};

Changed paginate(Nest& nest, const Loop& loop) {
  if (!loop.children().empty() || isDelay(loop))
    return Changed::No;
  const Walk walk = walkOf(nest, loop);
  const auto division = divide(nest, loop, walk);
  if (!division || !pays(nest, loop, walk, *division))
    return Changed::No;
  nest.did(loop, "loops split into pages", "this loop walks page by page, with a byte index");
  Paginator(nest, loop, *division).run();
  return Changed::Yes;
}

} // namespace

Changed splitLoopsIntoPages(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, paginate);
}

} // namespace brisk
