#include "analysis/extents.h"

#include "analysis/function_analyses.h"
#include "analysis/scev/evolution.h"
#include "ir/address.h"

#include <algorithm>

namespace brisk {

void ByteSpan::cover(const ByteSpan& other) {
  if (size() == 0)
    *this = other;
  else if (other.size() != 0)
    *this = {std::min(begin, other.begin), std::max(end, other.end)};
}

/// Follows one pointer through a loop, or through a whole function when that is null.
class Extents::Walk {
public:
  Walk(Extents& extents, const Function& function, const Loop* loop, Value* root)
      : extents_(extents), known_(extents.analyses_->of(function)), loop_(loop), root_(root),
        entries_(loop != nullptr
                     ? known_->frequencies().of(known_->dominators().parent(loop->header()))
                     : 1) {}

  std::optional<Extent> run() {
    reach(root_);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is walked.
    for (std::size_t next = 0; next < derived_.size(); ++next)
      for (const Use use : derived_[next]->uses())
        if (!follow(use))
          return std::nullopt;
    const auto isDerived = [&](const Value* value) {
      return !value->isConstant() && isDerived_[value] != 0;
    };
    for (const Instruction* merge : merges_)
      if (!std::ranges::all_of(merge->operands(), isDerived))
        return std::nullopt;
    return std::move(extent_);
  }

private:
  [[nodiscard]] bool isInside(const Value* value) const {
    return loop_ == nullptr || !loop_->isInvariant(value);
  }

  void reach(Value* pointer) {
    if (std::exchange(isDerived_[pointer], 1) == 0)
      derived_.push_back(pointer);
  }

  bool follow(Use use) {
    auto* user = use.user->as<Instruction>();
    if (!isInside(user)) {
      if (user->op() == Op::Gep && offsetOf(*user).terms.empty())
        reach(user);
      return !isInside(user->operand(use.index));
    }
    if (user->op() == Op::Phi || isComparison(user->op()))
      merges_.push_back(user);
    if (user->op() == Op::Gep || user->op() == Op::Phi)
      reach(user);
    else if (!isComparison(user->op()))
      return add(use, extentOf(*user, use.index));
    return true;
  }

  /// What an instruction does through one operand.
  std::optional<Extent> extentOf(const Instruction& user, unsigned operand) {
    if (const Function* callee = user.directCallee()) {
      if (!callee->isDefined() || callee->valueType().isVariadic() || callee->has(Trait::Assembly))
        return std::nullopt;
      return extents_.ofArgument(*callee->argument(operand - 1));
    }
    if (!user.has(Flag::Private))
      return std::nullopt;
    const bool isScalar = user.op() == Op::Load || user.op() == Op::Store;
    if (isScalar ? operand != 0 : !user.operand(2)->is<Number>())
      return std::nullopt;
    const auto size = static_cast<std::int64_t>(
        isScalar ? user.accessType().size() : user.operand(2)->as<Number>()->toUnsigned());
    Extent extent{{0, size}, {0, size}, user.op() != Op::Load && operand == 0};
    (isScalar ? extent.fixedAccesses : extent.indexedAccesses) = static_cast<double>(size);
    return extent;
  }

  bool add(Use use, const std::optional<Extent>& part) {
    const Block* block = use.user->as<Instruction>()->block();
    if (!part || !known_->dominators().isReachable(block))
      return false;
    scev::Evolution& evolution = known_->evolution();
    const scev::Expr offset =
        evolution.of(use.user->operand(use.index), block) - evolution.of(root_, block);
    const ByteSpan allowed = valuesOf(offset, block);
    extent_.possible.cover(
        {allowed.begin + part->possible.begin, allowed.end + part->possible.end});
    const auto met = sweep(offset, [&](const Loop& loop) { return leastRuns(block, loop); });
    if (met && part->certain.size() != 0 && isCertain(block))
      extent_.certain.cover({met->begin + part->certain.begin, met->end + part->certain.end});
    const double runs = known_->frequencies().of(block) / entries_;
    (offset->isConstant() ? extent_.fixedAccesses : extent_.indexedAccesses) +=
        runs * part->fixedAccesses;
    extent_.indexedAccesses += runs * part->indexedAccesses;
    extent_.isWritten |= part->isWritten;
    extent_.ends.push_back(use);
    return true;
  }

  /// The least and the greatest value of a linear offset, given how often each loop comes to it.
  template <class Runs>
  static std::optional<ByteSpan> sweep(scev::Expr offset, Runs runsIn) {
    ByteSpan swept;
    for (; offset->loop != nullptr; offset = offset->start()) {
      const std::int64_t runs = runsIn(*offset->loop);
      if (runs <= 0 || runs > 0x10000 || !offset->step()->isConstant())
        return std::nullopt;
      const std::int64_t travel = offset->step()->signedConstant().get_si() * (runs - 1);
      (travel < 0 ? swept.begin : swept.end) += travel;
    }
    if (!offset->isConstant())
      return std::nullopt;
    const std::int64_t start = offset->signedConstant().get_si();
    return ByteSpan{start + swept.begin, start + swept.end};
  }

  /// The least and the greatest value that the offset may have in the block. Trip counts tell more
  /// than plain bounds, which include the value that ends each loop.
  ByteSpan valuesOf(scev::Expr offset, const Block* block) {
    if (const auto swept = sweep(offset, [&](const Loop& loop) { return mostRuns(block, loop); }))
      return *swept;
    if (offset->kind != scev::Kind::Sum) {
      const scev::Interval bounds = known_->evolution().bounds(offset, block).read(16, true);
      return {bounds.low.get_si(), bounds.high.get_si()};
    }
    ByteSpan sum;
    for (const scev::Expr term : offset->operands) {
      const ByteSpan part = valuesOf(term, block);
      sum = {sum.begin + part.begin, sum.end + part.end};
    }
    return sum;
  }

  /// In how many iterations the block may run; zero where that is not known.
  std::int64_t mostRuns(const Block* block, const Loop& loop) {
    const scev::TripCount trips = known_->evolution().tripCount(loop);
    if (!trips.most || !trips.most->fits_uint_p())
      return 0;
    const bool missesLast = std::ranges::any_of(trips.exits, [&](const scev::ExitCount& exit) {
      return exit.constant() == trips.most && exit.block != block &&
             known_->dominators().dominates(exit.block, block);
    });
    return trips.most->get_si() + (missesLast ? 0 : 1);
  }

  /// In how many iterations, from the first on, the block or the inner loop around it is sure to.
  std::int64_t leastRuns(const Block* block, const Loop& loop) {
    for (const Loop* inner = known_->loops().loopOf(block); inner != nullptr && inner != &loop;
         inner = inner->parent())
      block = inner->header();
    const auto precedes = [&](const Block* other) {
      return other != nullptr && known_->dominators().dominates(block, other);
    };
    const auto count = known_->evolution().tripCount(loop).constant();
    if (!precedes(loop.latch()))
      return 0;
    return (count && count->fits_uint_p() ? count->get_si() : 0) +
           (std::ranges::all_of(loop.exits(), precedes, &Edge::from) ? 1 : 0);
  }

  bool isCertain(const Block* block) {
    const Block* outermost = block;
    for (const Loop* loop = known_->loops().loopOf(block); loop != nullptr; loop = loop->parent()) {
      const bool isRun = leastRuns(block, *loop) > 0;
      if (!isRun || loop == loop_)
        return isRun;
      outermost = loop->header();
    }
    return std::ranges::all_of(known_->dominators().order(), [&](const Block* end) {
      return end->last()->op() != Op::Return || known_->dominators().dominates(outermost, end);
    });
  }

  Extents& extents_;
  std::shared_ptr<FunctionAnalyses> known_;
  const Loop* loop_;
  Value* root_;
  double entries_;
  std::vector<Value*> derived_;
  SideTable<Value, char> isDerived_;
  std::vector<const Instruction*> merges_; ///< Phis and comparisons, which must mix in no other.
  Extent extent_;
};

std::optional<Extent> Extents::within(const Loop& loop, Value* root) {
  return Walk(*this, loop.header()->function(), &loop, root).run();
}

const std::optional<Extent>& Extents::ofArgument(Argument& argument) {
  const auto [place, isNew] = arguments_.try_emplace(&argument);
  if (isNew && !facts_->isRecursive(argument.function()))
    place->second = Walk(*this, argument.function(), nullptr, &argument).run();
  return place->second;
}

} // namespace brisk
