/// Runs a loop backwards when its iterations are independent, so that its index can end at zero
/// and need no comparison.
#include "analysis/program_facts.h"
#include "analysis/scev/dependence.h"
#include "transform/loop/expander.h"
#include "transform/loop/passes.h"

#include <algorithm>
#include <array>

namespace brisk {

namespace {

using namespace loop;
using scev::Expr;

constexpr std::size_t mostAccesses = 24;

class Reversal {
public:
  Reversal(Nest& nest, const Loop& loop, const ProgramFacts& facts)
      : nest_(nest), loop_(loop), facts_(facts), evolution_(nest.evolution()),
        trips_(evolution_.tripCount(loop)) {}

  Changed run() {
    if (!loop_.children().empty() || !isRotated(loop_) || trips_.exits.size() != 1 ||
        !trips_.exact || !trips_.most || *trips_.most >= 255 || isDelay(loop_) || !findAccesses() ||
        !gains())
      return Changed::No;
    if (const auto obstacle = findObstacle()) {
      nest_.missed(loop_, "this loop cannot count down to zero: " + *obstacle);
      return Changed::No;
    }
    nest_.did(loop_, "loops reversed", "this loop runs backwards, counting down to zero");
    reverse();
    return Changed::Yes;
  }

private:
  bool isCounter(Instruction& value) {
    return scev::isEvolving(value.type()) && evolution_.of(&value)->hasConstantStepIn(loop_);
  }

  bool findAccesses() {
    for (Instruction* instruction : instructionsOf(loop_)) {
      if (isAccess(*instruction))
        accesses_.push_back(instruction);
      else if (classOf(instruction->op()) == OpClass::Memory)
        return false;
    }
    return accesses_.size() <= mostAccesses;
  }

  /// Each index must rise, fit a byte, and have a base that is no dearer for starting at its end.
  bool gains() {
    bool isIndexed = false;
    for (const Instruction* access : accesses_) {
      const Expr address = evolution_.addressOf(*access);
      if (!address->recursIn(loop_))
        continue;
      const mpz_class stride = address->step()->signedConstant();
      if (stride <= 0 || stride * *trips_.most > (isStaticAddress(address->start()) ? 254 : 127))
        return false;
      isIndexed = true;
    }
    return isIndexed;
  }

  /// A total that each iteration only adds to, by an operation for which order does not matter.
  [[nodiscard]] bool isTotal(const Instruction& phi) const {
    const auto* next = phi.incoming(loop_.latch())->as<Instruction>();
    constexpr std::array commuting{Op::Add, Op::And, Op::Or, Op::Xor};
    return next != nullptr && phi.hasOneUse() && phi.uses()[0].user == next &&
           std::ranges::contains(commuting, next->op()) &&
           std::ranges::all_of(next->uses(), [&](Use use) {
             return use.user == &phi || !loop_.contains(use.user->as<Instruction>()->block());
           });
  }

  bool mayCollide(const Instruction& a, const Instruction& b) {
    if ((a.op() == Op::Load && b.op() == Op::Load) ||
        !facts_.mayShareObject(a.pointer(), b.pointer()))
      return false;
    const auto distances = dependenceDistances(evolution_, loop_, a, b);
    return !distances || (!distances->isEmpty() && !distances->isWithin({0, 0}));
  }

  std::optional<std::string> findObstacle() {
    if (!std::ranges::all_of(accesses_,
                             [](const Instruction* each) { return each->has(Flag::Private); }))
      return "it touches shared memory, which must be done in order";
    std::vector<const Value*> totals;
    for (Instruction* phi : loop_.header()->phis()) {
      if (isTotal(*phi) && !isCounter(*phi))
        totals.push_back(phi->incoming(loop_.latch()));
      else if (!isCounter(*phi))
        return "each iteration needs the result of the one before";
    }
    for (const Instruction* value : instructionsOf(loop_))
      if (isUsedOutside(*value, loop_) && !std::ranges::contains(totals, value))
        return "a value from its last iteration is used afterwards";
    for (auto first = accesses_.begin(); first != accesses_.end(); ++first)
      if (std::any_of(first, accesses_.end(),
                      [&](Instruction* second) { return mayCollide(**first, *second); }))
        return "one iteration may touch what another writes";
    return std::nullopt;
  }

  void reverse() {
    Expander expander(nest_);
    std::vector<std::pair<Instruction*, Value*>> replacements;
    for (Instruction* phi : loop_.header()->phis()) {
      if (!isCounter(*phi))
        continue;
      const Expr forwards = evolution_.of(phi);
      const Expr backwards = evolution_.recurrence(evolution_.atIteration(forwards, trips_.exact),
                                                   forwards->step() * -1, loop_);
      Value* base = phi->type().isPointer() ? evolution_.baseOf(phi) : nullptr;
      replacements.emplace_back(phi, expander.expandRecurrence(backwards, base));
    }
    countDown(expander, loop_, evolution_.resize(trips_.exact, 8) + 1);
    for (const auto& [phi, replacement] : replacements)
      phi->replaceWith(replacement);
  }

  Nest& nest_;
  const Loop& loop_;
  const ProgramFacts& facts_;
  scev::Evolution& evolution_;
  scev::TripCount trips_;
  std::vector<Instruction*> accesses_;
};

} // namespace

Changed reverseLoops(Module& module, PassContext& context) {
  return visitLoops(module, context, Order::InnerFirst,
                    [](Nest& nest, const Loop& loop, const ProgramFacts& facts) {
                      return Reversal(nest, loop, facts).run();
                    });
}

} // namespace brisk
