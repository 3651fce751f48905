/// A negative number read as unsigned is above any limit that is not negative, so one unsigned
/// comparison does the work of `x >= 0 && x < n`. Constant bounds that start below zero are first
/// moved up to it.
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
  std::int64_t least; ///< That stays inside.
  Condition limit;    ///< What else does.
  bool testsLeastFirst;
};

Block* otherTarget(const Block& block, const Block* target) {
  const auto targets = block.terminator()->blocks();
  return targets[targets[0] == target ? 1 : 0];
}

std::optional<std::int64_t> leastAllowedBy(const Condition& condition) {
  const auto* bound = condition.other->as<Number>();
  if (bound == nullptr || (condition.op != Op::SGe && condition.op != Op::SGt) ||
      bound->type().bits() > 32)
    return std::nullopt;
  return bound->toSigned() + (condition.op == Op::SGt ? 1 : 0);
}

/// Two comparisons are as quick as a subtraction and one, if they are of bytes or need no sign.
bool mayMerge(std::int64_t least, const Condition& limit, bool areAdjacent) {
  if (toUnsigned(limit.op) != Op::ULt && toUnsigned(limit.op) != Op::ULe)
    return false;
  const auto* most = limit.other->as<Number>();
  if (least == 0)
    return areAdjacent || limit.other->isConstant();
  return least < 0 && most != nullptr && most->type().bits() > 8 && isSignedComparison(limit.op) &&
         most->toSigned() > least;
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
        for (const bool testsLeastFirst : {true, false})
          if (const auto least = leastAllowedBy(testsLeastFirst ? a : b);
              least && a.subject == b.subject &&
              mayMerge(*least, testsLeastFirst ? b : a, between == 0))
            return TestPair{first,          next, &second, outside, *least, testsLeastFirst ? b : a,
                            testsLeastFirst};
    next = first;
  }
  return std::nullopt;
}

void leaveUnless(Block& block, const TestPair& pair, Op op, Value* limit) {
  Instruction& branch = *block.terminator();
  Builder builder(branch);
  const auto moved = [&](Value* value) {
    return pair.least == 0 ? value : builder.binaryWith(Op::Add, value, -pair.least);
  };
  branch.setOperand(0, builder.binary(branch.blocks()[0] == pair.outside ? inverted(op) : op,
                                      moved(pair.limit.subject), moved(limit)));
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
    if (onlyTests(*block) && (pair->least != 0 || limit.isNonNegative())) {
      leaveUnless(*block, *pair, below, pair->limit.other);
      jumpStraightTo(*pair->first, pair->next);
    } else if (pair->least == 0 && pair->testsLeastFirst && limit.bits() > 8 &&
               limit.unsignedBits() <= 8) {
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
