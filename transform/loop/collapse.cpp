/// Makes one loop of a nest whose rows lie end to end. It has one test instead of two and no work
/// between rows, and it can fill whole pages.
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"
#include "transform/utils/edit.h"

#include <algorithm>

namespace brisk {

namespace {

using namespace loop;
using scev::Expr;

/// The iterations of a loop that only its latch leaves, when they are a constant.
std::optional<mpz_class> iterationsOf(Nest& nest, const Loop& loop) {
  const scev::TripCount trips = nest.evolution().tripCount(loop);
  if (!isRotated(loop) || trips.exits.size() != 1 || !trips.constant() || isDelay(loop))
    return std::nullopt;
  return *trips.constant() + 1;
}

class Collapse {
public:
  Collapse(Nest& nest, const Loop& inner)
      : nest_(nest), evolution_(nest.evolution()), inner_(inner), outer_(*inner.parent()) {}

  Changed run() {
    const auto rows = iterationsOf(nest_, outer_);
    const auto columns = iterationsOf(nest_, inner_);
    if (!rows || !columns || *rows * *columns > 0x7fff || outer_.children().size() != 1 ||
        !inner_.children().empty() || !hasBareRows() || !findWalks(*columns))
      return Changed::No;
    nest_.did(outer_, "nests collapsed", "this loop and the one inside it become one");
    collapse(*rows * *columns);
    return Changed::Yes;
  }

private:
  /// Whether the value is a counter of either loop, or made from them.
  bool counts(Value* value) {
    if (outer_.isInvariant(value) || !scev::isEvolving(value->type()))
      return false;
    const Expr expr = evolution_.of(value);
    return expr->isAffineIn(inner_) || expr->isAffineIn(outer_);
  }

  /// Whether the outer loop only counts, and hands totals from one row to the next.
  bool hasBareRows() {
    const auto isHandedOn = [&](const Instruction& phi) {
      const Instruction* taker = phi.hasOneUse() ? match(phi.uses()[0].user, Op::Phi) : nullptr;
      return phi.op() == Op::Phi && phi.block() == outer_.header() && taker != nullptr &&
             taker->block() == inner_.header() && taker->incoming(inner_.preheader()) == &phi &&
             taker->incoming(inner_.latch()) == phi.incoming(outer_.latch());
    };
    return std::ranges::all_of(instructionsOf(outer_), [&](Instruction* each) {
      if (counts(each))
        return std::ranges::all_of(each->uses(),
                                   [&](Use use) { return !outer_.isInvariant(use.user); });
      if (inner_.contains(each->block()))
        return each->op() != Op::Phi || each->block() != inner_.header() ||
               (!outer_.isInvariant(each->incoming(inner_.preheader())) &&
                isHandedOn(*each->incoming(inner_.preheader())->as<Instruction>()));
      return each->op() == Op::Jump || isControl(*each, outer_) || isHandedOn(*each);
    });
  }

  static bool isControl(const Instruction& instruction, const Loop& loop) {
    const Instruction* exit = loop.latch()->terminator();
    return &instruction == exit || (&instruction == exit->operand(0) && instruction.hasOneUse());
  }

  /// Succeeds if each counter that the body uses goes on in the next row where it left off.
  bool findWalks(const mpz_class& columns) {
    for (Instruction* user : instructionsOf(inner_)) {
      if (counts(user) || isControl(*user, inner_))
        continue;
      for (unsigned index = 0; index < user->operandCount(); ++index) {
        if (!counts(user->operand(index)))
          continue;
        const Expr walk = evolution_.of(user->operand(index));
        if (!walk->hasConstantStepIn(inner_) || !walk->start()->recursIn(outer_) ||
            walk->start()->step() != walk->step() * columns)
          return false;
        walks_.push_back({user, index});
      }
    }
    return !walks_.empty();
  }

  void collapse(const mpz_class& iterations) {
    Expander expander(nest_);
    for (const Use use : walks_) {
      Value* old = use.user->operand(use.index);
      const Expr walk = evolution_.of(old);
      const Expr joined = evolution_.recurrence(walk->start()->start(), walk->step(), inner_);
      Value* base = old->type().isPointer() ? evolution_.baseOf(old) : nullptr;
      use.user->setOperand(use.index, expander.expandRecurrence(joined, base));
    }
    countDown(expander, inner_, evolution_.constant(16, iterations));
    jumpStraightTo(*outer_.latch(), outer_.exits().front().to);
  }

  Nest& nest_;
  scev::Evolution& evolution_;
  const Loop &inner_, &outer_;
  std::vector<Use> walks_;
};

} // namespace

Changed collapseNests(Function& function, PassContext& context) {
  return visitLoops(function, context, Order::InnerFirst, [](Nest& nest, const Loop& loop) {
    return loop.parent() != nullptr ? Collapse(nest, loop).run() : Changed::No;
  });
}

} // namespace brisk
