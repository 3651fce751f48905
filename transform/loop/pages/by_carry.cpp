/// Keeps a 16-bit counter as a page and a byte. Whatever depends on the page alone, such as the
/// high byte of an address or of `n >> 3`, is then worked out only when the byte carries.
#include "analysis/ranges.h"
#include "transform/loop/pages/pages.h"
#include "transform/loop/replicate.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk::loop {

namespace {

using scev::Expr;

/// The latch's test, when it reads `counter's next value + offset  <op>  limit`.
struct LimitTest {
  Op stays;
  Value* limit;
  mpz_class offset;
};

/// An operation on the counter plus a constant.
struct CounterUse {
  Instruction* instruction;
  mpz_class offset;
};

class CarryPages {
public:
  CarryPages(Nest& nest, const Loop& loop, Instruction& counter)
      : nest_(nest), loop_(loop), evolution_(nest.evolution()), counter_(counter),
        expr_(evolution_.of(&counter)) {}

  bool isWorthwhile() {
    if (expr_->bits != 16 || !expr_->isAffineIn(loop_))
      return false;
    steps_ = evolution_.bounds(expr_->step(), loop_.header()).read(16, true);
    const bool fitsByte = steps_.isWithin({0, 255}) || (steps_.span() == 0 && steps_.low == -1);
    const auto most = evolution_.tripCount(loop_).most;
    if (!fitsByte || (most && *most * std::max<mpz_class>(steps_.high, 1) < 256))
      return false;
    findTest();
    findUses();
    return !isBetterCounted() && chooseOrigin() && pays();
  }

  void rewrite() {
    closeOverExits(loop_, nest_.dominators());
    Instruction& entry = *loop_.preheader()->terminator();
    Expander expander(nest_);
    Value* first = expander.expand(expr_->start() - origin_, entry);
    Value* step = expander.expand(evolution_.resize(expr_->step(), 8), entry);
    Value* firstPage = startOfPage(first, expander);
    const bool countsPages = isSettledByCarry_ && cannotWrap();
    std::vector<char> isSteady;
    isSteady.reserve(shifts_.size());
    for (const CounterUse& shift : shifts_)
      isSteady.push_back(staysBelowLastPage(shift.instruction->operand(0)) ? 1 : 0);
    const std::vector<Instruction*> phis = loop_.header()->phis();

    const PageLoop pages(loop_);
    for (Instruction* phi : phis)
      if (phi != &counter_)
        pages.carryOver(*phi);
    page_ = pages.carryStepping(firstPage, pageStep());
    Builder entering(entry);
    Value* goesOn = addLowByte(pages, entering.resize(first, 8), step);
    for (std::size_t index = 0; index < shifts_.size(); ++index)
      splitShift(pages, shifts_[index], isSteady[index] != 0);
    for (const CounterUse& low : lowBytes_) {
      Builder builder(*low.instruction);
      low.instruction->replaceWith(advance(builder, low_, origin_->offset + low.offset));
    }

    Value* next = counter_.incoming(pages.latch);
    if (!test_) {
      pages.closePage(*stepping_, goesOn);
    } else if (countsPages) {
      // The distance is negative, so its high byte counts up to zero.
      Instruction* left =
          pages.carryStepping(entering.resize(entering.binaryWith(Op::LShr, first, 8), 8), 1);
      leaveAtPageEnd(pages, next, goesOn);
      pages.closeWalk(
          Builder(*pages.end->terminator()).binaryWith(Op::Ne, left->incoming(pages.end), 0));
    } else {
      leaveAtPageEnd(pages, next, goesOn);
      pages.closeWalk(testAt(*pages.end, page_->incoming(pages.end)));
    }
    Builder top(*pages.header->firstNonPhi());
    counter_.replaceWith(advance(top, page_, top.resize(low_, 16)));
  }

private:
  [[nodiscard]] bool rises() const { return steps_.low >= 0; }
  [[nodiscard]] int pageStep() const { return rises() ? 256 : -256; }

  std::optional<mpz_class> offsetFrom(Expr expr, Value* value) {
    return value->type().bits() == 16 && scev::isEvolving(value->type())
               ? constantDifference(evolution_.of(value, loop_.header()), expr)
               : std::nullopt;
  }

  void findTest() {
    const auto found = testOf(*loop_.latch()->terminator(), loop_);
    if (!found || found->left->type().isPointer() != counter_.type().isPointer())
      return;
    const ExitTest test = found->againstInvariant(loop_);
    const auto offset = offsetFrom(expr_ + expr_->step(), test.left);
    if (offset && loop_.isInvariant(test.right))
      test_ = {test.stays, test.right, *offset};
  }

  void findUses() {
    std::vector<Expr> indices{expr_};
    for (Instruction* each : instructionsOf(loop_)) {
      const auto shift = matchConstant(each, Op::LShr);
      const bool isShift = shift && shift->constant() < 8;
      const bool isLowByte = each->op() == Op::Trunc && each->type().bits() == 8;
      const auto offset = isShift || isLowByte ? offsetFrom(expr_, each->operand(0)) : std::nullopt;
      if (offset && isLowByte) {
        lowBytes_.push_back({each, *offset});
      } else if (offset && !evolution_.of(each)->recursIn(loop_) &&
                 (shifts_.empty() || shifts_[0].offset == *offset)) {
        shifts_.push_back({each, *offset});
        indices.push_back(evolution_.of(each));
      }
      if (const auto after = offsetFrom(expr_, each); after && isUsedOutside(*each, loop_))
        resultOffset_ = after;
      if (isAccess(*each))
        noteAccess(*each, indices);
    }
  }

  void noteAccess(const Instruction& access, const std::vector<Expr>& indices) {
    const Expr address = evolution_.addressOf(access);
    for (const Expr index : indices) {
      const Expr row = address - index;
      if (!evolution_.isInvariant(row, loop_))
        continue;
      if (!std::ranges::contains(rows_, row))
        rows_.push_back(row);
      if (mayIndexFromBelow(nest_, access))
        return;
      mayBias_ = false;
      const Expr fromRoot = row - evolution_.leaf(evolution_.baseOf(access.pointer()));
      mayAlign_ = mayAlign_ && !fromRoot->hasPointer && isNonNegative(fromRoot) &&
                  (index != expr_ || isNonNegative(evolution_.leaf(&counter_)));
      return;
    }
    hasOtherWalks_ = hasOtherWalks_ || address->recursIn(loop_);
  }

  bool isNonNegative(Expr expr) {
    return evolution_.bounds(expr, loop_.header()).read(16, true).low >= 0;
  }

  /// Pages of so many iterations suit every walk in the loop, but the counter has to be put
  /// together again after a scan.
  bool isBetterCounted() {
    if (!shifts_.empty() || steps_.span() != 0 || steps_.low > 16)
      return false;
    const bool isScan = !evolution_.tripCount(loop_).through(loop_.latch());
    return !isScan || !resultOffset_ || hasOtherWalks_ || counter_.type().isPointer();
  }

  /// The counter's distance from the origin is what gets split. Measured from the limit, it
  /// carries no later than the test fails, so the test can wait until then.
  bool chooseOrigin() {
    const mpz_class alignedAt = !shifts_.empty() ? shifts_[0].offset
                                : mayBias_       ? resultOffset_.value_or(0)
                                                 : 0;
    const bool mayAlign =
        !counter_.type().isPointer() && (mayBias_ || (mayAlign_ && alignedAt == 0));
    if (const Expr limit = exclusiveLimit()) {
      origin_ = limit - test_->offset;
      const bool isAligned = origin_->isConstant() && (origin_->constant + alignedAt) % 256 == 0;
      isSettledByCarry_ = (isAligned && mayAlign) || (mayBias_ && shifts_.empty());
      if (!origin_->isConstant())
        lowBytes_.clear();
    }
    if (!isSettledByCarry_)
      origin_ = evolution_.constant(16, -alignedAt);
    return isSettledByCarry_ || mayAlign;
  }

  /// Null unless the counter starts below the limit and rises to it.
  Expr exclusiveLimit() {
    if (!test_ || !rises())
      return {};
    const Expr limit = evolution_.of(test_->limit, loop_.header());
    if (test_->stays == Op::Ne)
      return expr_->step()->equals(1) ? limit : Expr();
    const Op order = toUnsigned(test_->stays);
    if ((order != Op::ULt && order != Op::ULe) || !startsWithin(limit))
      return {};
    return order == Op::ULe ? limit + 1 : limit;
  }

  /// A signed guard serves for a test that has since become unsigned, if the counter is a subscript
  /// and so not negative.
  bool startsWithin(Expr limit) {
    const auto holds = [&](Op op) {
      return evolution_.isKnown({op, expr_->start() + test_->offset, limit}, loop_.header());
    };
    return holds(test_->stays) || (test_->offset == 0 && counter_.type().isInteger() &&
                                   nest_.ranges().at(&counter_, loop_.header()).isNonNegative() &&
                                   holds(toUnsigned(test_->stays) == Op::ULt ? Op::SLt : Op::SLe));
  }

  /// Whether a step from below the limit stays within the type.
  bool cannotWrap() {
    if (test_->stays == Op::Ne)
      return true;
    const bool isSigned = isSignedComparison(test_->stays);
    const Expr limit = evolution_.of(test_->limit, loop_.header());
    return evolution_.bounds(limit, loop_.header()).read(16, isSigned).high + steps_.high <=
           scev::Interval::all(16, isSigned).high;
  }

  bool staysBelowLastPage(Value* value) {
    return rises() &&
           evolution_.bounds(evolution_.leaf(value), loop_.header()).read(16).high < 0xff00;
  }

  bool pays() {
    const auto rows = static_cast<long>(rows_.size());
    double saved = 0;
    for (const CounterUse& shift : shifts_)
      saved += 0.7 * static_cast<double>(costOf(*shift.instruction).cycles) *
               nest_.runs(shift.instruction->block());
    const double stride = std::max(std::abs(mpz_class(steps_.low + steps_.high).get_d()) / 4, 1.0);
    const double perPage = stride / 256 * static_cast<double>(14 + 6 * rows);
    const long perIteration = 8 * rows + (isSettledByCarry_ ? 9 : -4);
    saved += (static_cast<double>(perIteration) - perPage) * nest_.runs(loop_.latch());
    const Cost setUp =
        origin_->isConstant() ? Cost{4 + 2 * rows, 4 * rows} : Cost{24, 24 + 12 * rows};
    return (rows != 0 || !shifts_.empty()) && saved > nest_.weigh(setUp, loop_.preheader());
  }

  /// The value that the counter would have had when the low byte was last zero.
  Value* startOfPage(Value* distance, Expander& expander) {
    Instruction& entry = *loop_.preheader()->terminator();
    Builder builder(entry);
    if (!counter_.type().isPointer())
      return advance(builder, builder.binaryWith(Op::And, distance, 0xff00),
                     expander.expand(origin_, entry));
    Value* low = builder.resize(builder.resize(distance, 8), 16);
    return advance(builder, counter_.incoming(loop_.preheader()),
                   builder.binary(Op::Sub, builder.integer(16, 0), low));
  }

  /// Returns whether the page goes on.
  Value* addLowByte(const PageLoop& pages, Value* first, Value* step) {
    const bool keepsExit = pages.exit != nullptr && !test_;
    stepping_ = keepsExit ? pages.latch->splitEdgeTo(*pages.header) : pages.latch;
    Builder builder(*stepping_->terminator());
    low_ = Builder(*pages.header->first()).phi(first->type());
    nextLow_ = advance(builder, low_, step);
    low_->addPair(pages.carry(first, nextLow_), pages.start);
    low_->addPair(nextLow_, stepping_);
    if (steps_.span() == 0 && abs(steps_.low) == 1)
      return builder.binaryWith(Op::Ne, nextLow_, rises() ? 0 : 255);
    Value* wideLow = builder.resize(low_, 16);
    return builder.binaryWith(Op::ULt, advance(builder, wideLow, builder.resize(step, 16)), 256);
  }

  void splitShift(const PageLoop& pages, const CounterUse& shift, bool isSteady) {
    const mpz_class& count = shift.instruction->operand(1)->as<Number>()->value();
    Builder above(*(isSteady ? pages.preheader : pages.start)->terminator());
    Value* page = isSteady ? page_->incoming(pages.preheader) : page_;
    Value* high = above.binaryWith(Op::LShr, advance(above, page, shift.offset), count);
    if (isSteady)
      high = pages.carryStepping(high, 256 >> count.get_ui());
    Builder builder(*shift.instruction);
    shift.instruction->replaceWith(
        advance(builder, high, builder.resize(builder.binaryWith(Op::LShr, low_, count), 16)));
  }

  Value* nextAt(Block& block, Value* page) {
    Builder builder(*block.terminator());
    return advance(builder, page, builder.resize(nextLow_, 16));
  }

  Value* testAt(Block& block, Value* page) {
    Value* next = nextAt(block, page);
    Builder builder(*block.terminator());
    return builder.binary(test_->stays, advance(builder, next, test_->offset), test_->limit);
  }

  /// Unless the carry settles it, the test is also made within the page.
  void leaveAtPageEnd(const PageLoop& pages, const Value* next, Value* goesOn) {
    Block* within = isSettledByCarry_ ? nullptr : pages.latch->splitEdgeTo(*pages.header);
    pages.takeExit();
    for (Instruction* phi : pages.exit->phis()) {
      Value* handed = phi->incoming(pages.end);
      if (within != nullptr)
        phi->addPair(handed == next ? nextAt(*within, page_) : handed, within);
      if (handed == next)
        phi->setIncoming(pages.end, nextAt(*pages.end, page_->incoming(pages.end)));
    }
    pages.closePage(*pages.latch, goesOn);
    if (within == nullptr)
      return;
    pages.latch->terminator()->replaceBlock(pages.header, within);
    endWithBranch(*within, testAt(*within, page_), pages.header, pages.exit);
  }

  Nest& nest_;
  const Loop& loop_;
  scev::Evolution& evolution_;
  Instruction& counter_;
  Expr expr_;
  scev::Interval steps_;

  std::optional<LimitTest> test_;
  std::vector<CounterUse> shifts_, lowBytes_;
  std::vector<Expr> rows_;                ///< What the counter and its shifts index from.
  std::optional<mpz_class> resultOffset_; ///< From the counter, of a value used after the loop.
  bool hasOtherWalks_ = false;
  bool mayBias_ = true;  ///< Whether pages may start anywhere,
  bool mayAlign_ = true; ///< or at least where the counter's own do.

  Expr origin_;
  bool isSettledByCarry_ = false;
  Block* stepping_ = nullptr;
  Instruction *page_ = nullptr, *low_ = nullptr;
  Value* nextLow_ = nullptr;
};

} // namespace

Changed paginateByCarry(Nest& nest, const Loop& loop) {
  if (!loop.children().empty() || containsCall(loop))
    return Changed::No;
  for (Instruction* phi : loop.header()->phis()) {
    if (!scev::isEvolving(phi->type()))
      continue;
    if (CarryPages pages(nest, loop, *phi); pages.isWorthwhile()) {
      nest.did(loop, "loops split into pages",
               "this loop steps its counter's low byte, and does the rest only on a carry");
      pages.rewrite();
      return Changed::Yes;
    }
  }
  return Changed::No;
}

} // namespace brisk::loop
