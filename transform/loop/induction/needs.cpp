/// Finds the values that move in step, and lists the places where something else uses one.
#include "transform/loop/induction/problem.h"

#include <algorithm>

namespace brisk::loop {

namespace {

using Role = Need::Role;

class NeedFinder {
public:
  explicit NeedFinder(Problem& problem)
      : problem_(problem), loop_(problem.loop), evolution_(problem.nest.evolution()),
        trips_(evolution_.tripCount(loop_)) {}

  void run() {
    for (Instruction* value : instructionsOf(loop_)) {
      if (isMoving(*value)) {
        problem_.moving.push_back(value);
        isMoving_[value] = 1;
      }
    }
    if (problem_.moving.empty())
      return;
    closeOverExits(loop_, problem_.nest.dominators());
    for (Block* block : loop_.blocks())
      if (block != loop_.latch())
        scan(*block);
    scan(*loop_.latch());
  }

private:
  bool isMoving(Instruction& value) {
    if (!scev::isEvolving(value.type()) || value.type().bits() % 8 != 0)
      return false;
    return evolution_.of(&value)->isAffineIn(loop_);
  }

  [[nodiscard]] bool moves(const Value* value) const {
    return value->is<Instruction>() && isMoving_[value] != 0;
  }

  /// The bound of an only exit is the loop's, which may be lower than its test alone shows.
  [[nodiscard]] scev::Count countOf(const Block& exiting) const {
    if (trips_.exits.size() == 1 && trips_.exits[0].block == &exiting)
      return trips_;
    const auto found = std::ranges::find(trips_.exits, &exiting, &scev::ExitCount::block);
    return found != trips_.exits.end() ? static_cast<scev::Count>(*found) : scev::Count{};
  }

  /// The comparison that only the block's branch uses, moved next to that.
  static Instruction* takeTest(Block& block) {
    Instruction& end = *block.terminator();
    auto* test = end.op() == Op::Branch ? end.operand(0)->as<Instruction>() : nullptr;
    if (test == nullptr || !isComparison(test->op()) || !test->hasOneUse() ||
        test->block() != &block)
      return nullptr;
    test->moveBefore(end);
    return test;
  }

  void scan(Block& block) {
    const Instruction* test = takeTest(block);
    const scev::Count count = countOf(block);
    isAfterStep_ = false;
    for (Instruction& user : block) {
      isAfterStep_ |= &block == loop_.latch() && (&user == test || user.isTerminator());
      if (moves(&user) || user.op() == Op::Phi)
        continue;
      const bool isCounting =
          &user == test && count.exact && std::ranges::all_of(user.operands(), [&](Value* side) {
            return evolution_.isInvariant(evolution_.of(side), loop_) || moves(side);
          });
      if (isCounting && moves(user.operand(0)) && moves(user.operand(1))) {
        add(Role::Test, {&user, 0}, user, block, count);
        problem_.needs.back().mustReplaceTest = true;
        continue;
      }
      for (unsigned index = 0; index < user.operandCount(); ++index)
        add(isCounting                     ? Role::Test
            : isAccess(user) && index == 0 ? Role::Address
                                           : Role::Other,
            {&user, index}, user, block, count);
    }
    for (Block* next : block.successors()) {
      for (Instruction* phi : next->phis()) {
        const unsigned index = std::ranges::find(phi->blocks(), &block) - phi->blocks().begin();
        if (!loop_.contains(next))
          add(Role::Result, {phi, index}, *next->firstNonPhi(), block, count);
        else if (!moves(phi))
          add(Role::Other, {phi, index}, *block.terminator(), block, count);
      }
    }
  }

  /// What an inner loop needs is worked out once, on the way into it.
  [[nodiscard]] Instruction& outsideInnerLoops(Instruction& user) const {
    Instruction* position = &user;
    for (const Loop* inner = problem_.nest.loops().loopOf(user.block()); inner != &loop_;
         inner = inner->parent())
      position = inner->preheader()->terminator();
    return *position;
  }

  void add(Role role, Use use, Instruction& place, const Block& block, const scev::Count& count) {
    Value* value = use.user->operand(use.index);
    if (!moves(value))
      return;
    scev::Expr expr = evolution_.of(value);
    Value* base = value->type().isPointer() ? evolution_.baseOf(value) : nullptr;
    if (base == nullptr && evolution_.bounds(expr, &block).read(expr->bits).high < 256 &&
        evolution_.resize(expr, 8)->recursIn(loop_))
      expr = evolution_.resize(expr, 8);
    const Nest& nest = problem_.nest;
    Instruction& position = role == Role::Other ? outsideInnerLoops(place) : place;
    const bool isInSequence = role != Role::Result && nest.loops().loopOf(&block) == &loop_ &&
                              nest.dominators().dominates(&block, loop_.latch());
    problem_.needs.push_back({role, use, &position, expr, base,
                              problem_.nest.runs(position.block()), isInSequence, isAfterStep_,
                              count});
  }

  Problem& problem_;
  const Loop& loop_;
  scev::Evolution& evolution_;
  scev::TripCount trips_;
  SideTable<Value, char> isMoving_;
  bool isAfterStep_ = false;
};

} // namespace

void findNeeds(Problem& problem) { NeedFinder(problem).run(); }

} // namespace brisk::loop
