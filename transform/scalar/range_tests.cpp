/// A negative number read as unsigned is above any limit that is not negative, so one unsigned
/// comparison does the work of `x >= 0 && x < n`.
#include "analysis/conditions.h"
#include "analysis/function_analyses.h"
#include "transform/scalar/passes.h"
#include "transform/utils/edit.h"
#include "transform/utils/patterns.h"

#include <algorithm>

namespace brisk {

namespace {

/// As in `x >= 0 && y >= 0 && x < 40`.
constexpr unsigned mostTestsBetween = 3;

/// Two branches in a run of them, each of which may leave for `outside`. Nothing that can be
/// noticed happens between them.
struct TestPair {
  Block* first;
  Block* next; ///< The one after the first.
  Block* second;
  Block* outside;
  Condition limit; ///< What stays inside, besides not being negative.
  bool testsSignFirst;
};

Block* otherTarget(const Block& block, const Block* target) {
  const auto targets = block.terminator()->blocks();
  return targets[targets[0] == target ? 1 : 0];
}

bool excludesNegatives(const Condition& condition) {
  const auto* bound = condition.other->as<Number>();
  return bound != nullptr && ((condition.op == Op::SGe && bound->isZero()) ||
                              (condition.op == Op::SGt && bound->isAllOnes()));
}

bool endsInComparison(const Block& block) {
  const Instruction& branch = *block.terminator();
  const auto* test = branch.op() == Op::Branch ? branch.operand(0)->as<Instruction>() : nullptr;
  return test != nullptr && isComparison(test->op());
}

bool onlyTests(const Block& block) {
  const Instruction* test = block.first();
  return isComparison(test->op()) && test->hasOneUse() && test->next() == block.terminator();
}

/// The block that branches to this one, if this one does nothing but work out a test and branch.
Block* testBefore(const Block& block) {
  const auto isQuiet = [](const Instruction& each) {
    return each.isTerminator() || (!each.hasSideEffects() && each.op() != Op::Phi);
  };
  Block* before = block.predecessors().size() == 1 ? block.predecessors()[0] : nullptr;
  return before != nullptr && endsInComparison(*before) && endsInComparison(block) &&
                 std::all_of(block.begin(), block.end(), isQuiet)
             ? before
             : nullptr;
}

std::optional<TestPair> pairEndingIn(Block& second) {
  Block* next = &second;
  Block* outside = nullptr;
  for (unsigned between = 0; between <= mostTestsBetween; ++between) {
    Block* first = testBefore(*next);
    if (first == nullptr || (between != 0 && (otherTarget(*first, next) != outside ||
                                              !onlyTests(*next) || !onlyTests(second))))
      return std::nullopt;
    outside = otherTarget(*first, next);
    if (std::ranges::count(next->terminator()->blocks(), outside) != 1 ||
        std::ranges::any_of(outside->phis(), [&](const Instruction* phi) {
          return phi->incoming(first) != phi->incoming(next);
        }))
      return std::nullopt;
    for (const Condition& a : conditionsOnEdge(*first, *next))
      for (const Condition& b : conditionsOnEdge(second, *otherTarget(second, outside)))
        for (const auto& [sign, limit] : {std::pair(a, b), std::pair(b, a)})
          if (sign.subject == limit.subject && excludesNegatives(sign) &&
              (toUnsigned(limit.op) == Op::ULt || toUnsigned(limit.op) == Op::ULe) &&
              (between == 0 || limit.other->isConstant()))
            return TestPair{first, next, &second, outside, limit, excludesNegatives(a)};
    next = first;
  }
  return std::nullopt;
}

void leaveUnless(Block& block, const TestPair& pair, Op op, Value* limit) {
  Instruction& branch = *block.terminator();
  branch.setOperand(0,
                    Builder(branch).binary(branch.blocks()[0] == pair.outside ? inverted(op) : op,
                                           pair.limit.subject, limit));
}

} // namespace

Changed mergeRangeTests(Function& function, PassContext& context) {
  const std::vector<Block*> blocks = function.blocks();
  if (std::ranges::none_of(blocks, [](Block* block) { return pairEndingIn(*block).has_value(); }))
    return Changed::No;
  const auto known = context.analyses.of(function);
  const Dominators& dominators = known->dominators();
  const Ranges& ranges = known->ranges();
  long merged = 0;
  SideTable<Block, char> isMerged; // Its ranges still count on the test that went.
  for (Block* block : dominators.order()) {
    const auto pair = pairEndingIn(*block);
    if (!pair || isMerged[pair->first] != 0)
      continue;
    const Range limit = ranges.at(pair->limit.other, pair->first);
    const Op below = toUnsigned(pair->limit.op);
    if (onlyTests(*block) && limit.isNonNegative()) {
      leaveUnless(*block, *pair, below, pair->limit.other);
      jumpStraightTo(*pair->first, pair->next);
    } else if (pair->testsSignFirst && limit.bits() > 8 && limit.unsignedBits() <= 8) {
      // The limit is yet to be loaded, but the first test can deal with the whole high byte.
      leaveUnless(*pair->first, *pair, Op::ULt,
                  function.context().number(pair->limit.subject->type(), 256));
    } else {
      continue;
    }
    isMerged[pair->next] = isMerged[block] = 1;
    ++merged;
  }
  return counted(context, "range tests merged", merged);
}

} // namespace brisk
