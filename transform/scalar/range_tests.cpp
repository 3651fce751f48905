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

/// Two branches in a row, either of which may leave for `outside`. The second has a block to
/// itself.
struct TestPair {
  Block* first;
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

std::optional<TestPair> pairEndingIn(Block& second) {
  const Instruction& branch = *second.terminator();
  if (branch.op() != Op::Branch || second.predecessors().size() != 1 ||
      second.first() != branch.operand(0) || second.first()->next() != &branch ||
      !second.first()->hasOneUse())
    return std::nullopt;
  Block& first = *second.predecessors()[0];
  if (first.terminator()->op() != Op::Branch)
    return std::nullopt;
  Block* outside = otherTarget(first, &second);
  if (std::ranges::count(branch.blocks(), outside) != 1 ||
      std::ranges::any_of(outside->phis(), [&](const Instruction* phi) {
        return phi->incoming(&first) != phi->incoming(&second);
      }))
    return std::nullopt;
  for (const Condition& a : conditionsOnEdge(first, second))
    for (const Condition& b : conditionsOnEdge(second, *otherTarget(second, outside)))
      for (const auto& [sign, limit] : {std::pair(a, b), std::pair(b, a)})
        if (isComparison(second.first()->op()) && sign.subject == limit.subject &&
            excludesNegatives(sign) &&
            (toUnsigned(limit.op) == Op::ULt || toUnsigned(limit.op) == Op::ULe))
          return TestPair{&first, &second, outside, limit};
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
    jumpStraightTo(*pair->first, block);
    isMerged[block] = 1;
    ++merged;
  }
  return counted(context, "range tests merged", merged);
}

} // namespace brisk
