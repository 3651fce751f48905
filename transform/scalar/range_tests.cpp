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

/// Two branches in a run of them, each of which may leave for `outside`. All but the first have a
/// block to themselves.
struct TestPair {
  Block* first;
  Block* next; ///< The one after the first.
  Block* second;
  Block* outside;
  Condition limit; ///< What stays inside, besides not being negative.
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

/// The block that branches to this one, if this one does nothing but compare and branch.
Block* testBefore(const Block& block) {
  const Instruction& branch = *block.terminator();
  const bool onlyTests = branch.op() == Op::Branch && block.predecessors().size() == 1 &&
                         block.first() == branch.operand(0) && block.first()->next() == &branch &&
                         block.first()->hasOneUse() && isComparison(block.first()->op());
  Block* before = onlyTests ? block.predecessors()[0] : nullptr;
  return before != nullptr && before->terminator()->op() == Op::Branch ? before : nullptr;
}

std::optional<TestPair> pairEndingIn(Block& second) {
  Block* next = &second;
  Block* outside = nullptr;
  for (unsigned between = 0; between <= mostTestsBetween; ++between) {
    Block* first = testBefore(*next);
    if (first == nullptr || (between != 0 && otherTarget(*first, next) != outside))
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
            return TestPair{first, next, &second, outside, limit};
    next = first;
  }
  return std::nullopt;
}

bool isPlainTest(const Block* block) {
  const auto* test = block->terminator()->operand(0)->as<Instruction>();
  return test != nullptr && isComparison(test->op());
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
    if (!pair || isMerged[pair->first] != 0 || !isPlainTest(pair->first) ||
        !ranges.at(pair->limit.other, pair->first).isNonNegative())
      continue;
    Instruction& branch = *block->terminator();
    const Op below = toUnsigned(pair->limit.op);
    branch.setOperand(
        0, Builder(branch).binary(branch.blocks()[0] == pair->outside ? inverted(below) : below,
                                  pair->limit.subject, pair->limit.other));
    jumpStraightTo(*pair->first, pair->next);
    isMerged[pair->next] = isMerged[block] = 1;
    ++merged;
  }
  return counted(context, "range tests merged", merged);
}

} // namespace brisk
