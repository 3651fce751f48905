#include "analysis/frequency.h"

#include "analysis/constant_memory.h"
#include "analysis/ranges.h"
#include "analysis/scev/evolution.h"
#include "ir/address.h"

#include <algorithm>
#include <cmath>

namespace brisk {

namespace {

using Chances = std::vector<std::pair<const Block*, double>>;

constexpr double uncountedIterations = 20;
constexpr double unboundedIterations = 30;   ///< Counted, but by a value that may be anything.
constexpr double widestTellingSpan = 0x3ff0; ///< A wider one is only that of the counter's type.
constexpr double endlessIterations = 500;
constexpr double mainLoopIterations = 200;
constexpr double dispatchIterations = 50;
constexpr std::size_t fewestBlocksOfMainLoop = 8;
constexpr unsigned fewestCasesOfDispatch = 8;
constexpr double fewestInPage = 16; ///< Iterations. A smaller divisor is only a stride.
/// The least chance of a loop's counted exit, beside that of all its others.
constexpr double leastShareCountedOut = 0.3;
constexpr double likelyShareScanned = 0.1; ///< Of an array that holds a string.
constexpr unsigned longestCursorChain = 8;
constexpr double mostRuns = 1e12;
constexpr double fewestRuns = 1e-6;

/// A bound on a count tends to be far above its usual value, and the more so the higher it is.
double likelyBetween(double least, double most) {
  const double span = most - least;
  return least + (span >= widestTellingSpan ? unboundedIterations - 1
                                            : std::min(span * 0.6, 2 * std::sqrt(span)));
}

/// The `k` of a count `n / k`, such as one of whole pages. It is `n` that tends to be small.
double divisorOf(scev::Expr count) {
  if (count && count->kind == scev::Kind::Truncate)
    count = count->operands[0];
  return count && count->kind == scev::Kind::Quotient && count->operands[1]->isConstant()
             ? std::max(count->operands[1]->constant.get_d(), 1.0)
             : 1;
}

/// The iterations that the exit would allow, if its test is one that counts.
std::optional<double> iterationsBy(const scev::ExitCount& exit, const Loop& loop,
                                   scev::Evolution& evolution) {
  if (!exit.most)
    return std::nullopt;
  const double most = std::min(*exit.most, *evolution.tripCount(loop).most).get_d();
  double least = 0;
  if (exit.exact)
    least = evolution.bounds(exit.exact, loop.header()).read(exit.exact->bits).low.get_d();
  const double divisor = divisorOf(exit.exact);
  const double unit = divisor >= fewestInPage ? divisor : 1;
  return likelyBetween(std::min(least, most) * unit, most * unit) / unit + 1;
}

/// Whether the value was read from memory, or put together from bytes that were.
bool isData(const Value* value, unsigned depth = 0) {
  const auto* source = value->as<Instruction>();
  if (source == nullptr || source->op() == Op::Load)
    return source != nullptr;
  return depth < 4 &&
         (classOf(source->op()) == OpClass::Cast || source->op() == Op::Or ||
          source->op() == Op::Shl) &&
         std::ranges::any_of(
             source->operands(), [&](const Value* each) { return isData(each, depth + 1); });
}

/// Whether it is what a constant table says of some data, as `isalpha` is.
bool isClassOfData(Value* value) {
  const Instruction* read = match(value, Op::Load);
  const SplitAddress entry = read != nullptr ? splitAddress(read->pointer()) : SplitAddress{};
  return entry.terms.size() == 1 && asConstantData(entry.base) != nullptr &&
         isData(entry.terms[0].index);
}

/// A loop that goes on only while its data matches other data, or is in order with it, soon ends.
/// So does one that passes over blanks, digits or letters.
std::optional<double> chanceOfMismatch(const Instruction& exit, const Loop& loop, bool isCounted) {
  const auto test = testOf(exit, loop);
  const auto isRead = [&](const Value* side) { return !loop.isInvariant(side) && isData(side); };
  if (!test || test->left->type().isPointer() || (!isRead(test->left) && !isRead(test->right)))
    return std::nullopt;
  if (isClassOfData(test->left))
    return 0.2;
  if (test->stays == Op::Ne || (test->right->isConstant() && isCounted))
    return std::nullopt;
  if (test->stays == Op::Eq)
    return isCounted ? 0.2 : 0.3;
  return isCounted ? 0.08 : 0.2;
}

/// Whether the loop is only the way round for the one inside it, as when a scan is split into
/// pages.
bool onlyTurnsPages(const Loop& outer, const Loop& inner) {
  return outer.children().size() == 1 && outer.blocks().size() <= inner.blocks().size() + 3 &&
         std::ranges::all_of(outer.exits(), [&](Edge exit) { return inner.contains(exit.from); });
}

/// The size of the array that a cursor of this loop sets out through from a fixed place.
std::optional<std::int64_t> sizeOfWalked(Value* cursor, const Loop& loop, const Loops& loops) {
  for (unsigned steps = 0; steps < longestCursorChain; ++steps) {
    cursor = splitAddress(cursor).base;
    const Instruction* phi = match(cursor, Op::Phi);
    if (phi == nullptr || loop.isInvariant(phi))
      break;
    const Loop& own = *loops.loopOf(phi->block());
    const bool isEnteredSecond = own.header() == phi->block() && own.contains(phi->blocks()[0]);
    cursor = phi->operand(isEnteredSecond && phi->operandCount() > 1 ? 1 : 0);
  }
  return sizeOfObject(cursor);
}

/// A scan for a terminating zero goes further in a larger array.
double iterationsOfScan(const Instruction& exit, const Loop& walk, const Loops& loops) {
  const auto test = testOf(exit, walk);
  if (!test || test->stays != Op::Ne)
    return uncountedIterations;
  const auto* sentinel = test->right->as<Number>();
  const Instruction* read = match(test->left, Op::Load);
  const auto size = read != nullptr && sentinel != nullptr && sentinel->isZero()
                        ? sizeOfWalked(read->pointer(), walk, loops)
                        : std::nullopt;
  return std::max(uncountedIterations, static_cast<double>(size.value_or(0)) * likelyShareScanned);
}

/// Whether the exit orders a counter against a bound, though it may wrap and so cannot be counted.
bool testsCounter(const Instruction& exit, const Loop& loop, scev::Evolution& evolution) {
  const auto test = testOf(exit, loop);
  return test && std::ranges::all_of(test->comparison->operands(), [&](Value* side) {
           return loop.isInvariant(side) || evolution.of(side, exit.block())->recursIn(loop);
         });
}

/// Whether getting to the block ends the program, as a failed check does.
bool endsProgram(const Block* block) {
  const Instruction* end = block->terminator();
  if (end->op() == Op::Jump)
    end = end->blocks()[0]->terminator();
  return end->op() == Op::Unreachable ||
         (end->op() == Op::Return && block->function().name() == "main");
}

/// A loop that cannot be counted runs long all the same if it is where the program lives: at the
/// top of `main`, or around an interpreter's switch.
double leastIterationsOf(const Loop& loop, const Loops& loops) {
  const bool isLarge = loop.blocks().size() >= fewestBlocksOfMainLoop || containsCall(loop);
  if (loop.parent() == nullptr && isLarge && loop.header()->function().name() == "main")
    return mainLoopIterations;
  const auto dispatches = [&](const Block* block) {
    return loops.loopOf(block) == &loop &&
           block->terminator()->blocks().size() >= fewestCasesOfDispatch;
  };
  return std::ranges::any_of(loop.blocks(), dispatches) ? dispatchIterations : 0;
}

/// The limit that the exit keeps a value below, which hints at a count however the value moves.
double limitOf(const Instruction& exit, const Loop& loop, scev::Evolution& evolution) {
  const auto found = testOf(exit, loop);
  if (!found)
    return mostRuns;
  const ExitTest test = found->againstInvariant(loop);
  if (toUnsigned(test.stays) != Op::ULt || !loop.isInvariant(test.right))
    return mostRuns;
  const scev::Expr limit = evolution.of(test.right, loop.header());
  return evolution.bounds(limit, loop.header()).read(limit->bits).high.get_d();
}
/// The chance that each exiting block leaves the loop. Tests that do not count share one chance:
/// small in a counted loop, where they are the exception.
void estimateExits(const Loop& loop, const Loops& loops, scev::Evolution& evolution,
                   SideTable<Block, double>& leaves) {
  const scev::TripCount trips = evolution.tripCount(loop);
  std::optional<double> counted;
  const Block* counting = nullptr;
  for (const scev::ExitCount& exit : trips.exits) {
    const auto iterations = iterationsBy(exit, loop, evolution);
    if (iterations && (!counted || *iterations < *counted)) {
      counted = iterations;
      counting = exit.block;
    }
  }
  const double others = trips.exits.size() - (counted ? 1 : 0);
  const bool isPage = loop.parent() != nullptr && onlyTurnsPages(*loop.parent(), loop);
  const bool isCounted = counted && !isPage;
  const double leastIterations = isCounted ? 0 : leastIterationsOf(loop, loops);
  const auto chanceOfOther = [&](const Instruction& end) {
    if (isCounted) {
      const double rare = 1 / (others * std::max(*counted * 2, uncountedIterations));
      const auto fails = [&](const Block* to) { return !loop.contains(to) && endsProgram(to); };
      return std::ranges::any_of(end.blocks(), fails)
                 ? rare / 10
                 : chanceOfMismatch(end, loop, true).value_or(rare);
    }
    const double iterations = testsCounter(end, loop, evolution)
                                  ? unboundedIterations
                                  : iterationsOfScan(end, isPage ? *loop.parent() : loop, loops);
    const double least = std::min(leastIterations, limitOf(end, loop, evolution));
    return least > iterations
               ? 1 / (others * least)
               : chanceOfMismatch(end, loop, false).value_or(1 / (others * iterations));
  };
  double early = 0;
  for (const scev::ExitCount& exit : trips.exits) {
    if (exit.block != counting && leaves[exit.block] == 0) {
      leaves[exit.block] = chanceOfOther(*exit.block->terminator());
      early += leaves[exit.block];
    }
  }
  // What follows a search that finds nothing must not seem cold.
  if (counted)
    leaves[counting] =
        std::max(1 / std::max(*counted, 1.01), isPage ? 0 : early * leastShareCountedOut);
}

/// Values tend to differ and to be positive, though zero is commoner than other numbers.
double chanceOf(const Value* condition, unsigned depth = 0) {
  const auto* test = condition->as<Instruction>();
  if (test == nullptr || depth > 3)
    return 0.5;
  if (test->op() == Op::And || test->op() == Op::Or) {
    const double a = chanceOf(test->operand(0), depth + 1);
    const double b = chanceOf(test->operand(1), depth + 1);
    return test->op() == Op::And ? a * b : a + b - a * b;
  }
  if (!isComparison(test->op()))
    return 0.5;
  const auto* number = test->operand(1)->as<Number>();
  const bool isZero = number != nullptr && number->isZero();
  const double equal = isZero && test->operand(0)->type().isInteger() ? 0.4 : 0.25;
  switch (test->op()) {
  case Op::Eq: return equal;
  case Op::Ne: return 1 - equal;
  case Op::SLt: return isZero ? 0.35 : 0.5;
  case Op::SGt: return number != nullptr && number->isAllOnes() ? 0.65 : 0.5;
  default: return 0.5;
  }
}

/// How much the place that an edge leads to speaks for it: a dead end is an error, and a loop is
/// usually entered.
double appealOf(const Block* from, const Block* to, const Loops& loops) {
  const Instruction* end = to->terminator();
  if (end->op() == Op::Unreachable)
    return 0.002;
  const Block* next = end->op() == Op::Jump ? end->blocks()[0] : to;
  const auto entersLoop = [&](const Block* block) {
    return loops.loopOf(block) != nullptr && !loops.loopOf(block)->contains(from);
  };
  return entersLoop(to) || entersLoop(next) ? 4 : endsProgram(to) ? 0.1 : 1;
}

void scaleTo(double total, Chances& chances) {
  double sum = 0;
  for (const auto& [target, chance] : chances)
    sum += chance;
  for (auto& [target, chance] : chances)
    chance *= total / sum;
}

Chances chancesFrom(const Block* block, const Loops& loops, double leaves) {
  const Instruction& end = *block->terminator();
  const Loop* loop = loops.loopOf(block);
  Chances staying;
  Chances leaving;
  for (const Block* target : block->successors()) {
    double weight = std::ranges::count(end.blocks(), target);
    if (end.op() == Op::Branch)
      weight = target == end.blocks()[0] ? chanceOf(end.operand(0)) : 1 - chanceOf(end.operand(0));
    (loop != nullptr && !loop->contains(target) ? leaving : staying)
        .emplace_back(target, weight * appealOf(block, target, loops));
  }
  scaleTo(leaving.empty() ? 1 : 1 - leaves, staying);
  scaleTo(staying.empty() ? 1 : leaves, leaving);
  staying.append_range(leaving);
  return staying;
}

} // namespace

/// After Wu and Larus: each loop, innermost first, learns from one pass through its body how
/// likely it is to come round, and so how many iterations an entry is worth.
BlockFrequencies::BlockFrequencies(const Dominators& dominators, const Loops& loops,
                                   scev::Evolution& evolution) {
  SideTable<Block, double> leaves;
  for (const Loop& loop : loops.all())
    estimateExits(loop, loops, evolution, leaves);
  for (const Block* block : dominators.order())
    chances_[block] = chancesFrom(block, loops, leaves[block]);

  SideTable<Block, double> iterations(1);
  for (const Loop& loop : loops.all()) {
    const double ends = 1 - spread(loop.blocks(), iterations);
    const double most = evolution.tripCount(loop).most ? mostRuns : endlessIterations;
    iterations[loop.header()] = 1 / std::max(ends, 1 / most);
  }
  spread(dominators.order(), iterations);
}

/// Sends one run of the region's first block forward, and returns the share that comes back.
/// What goes round a cycle with several entries is lost, so such a cycle counts as run once.
double BlockFrequencies::spread(std::span<Block* const> region,
                                const SideTable<Block, double>& iterations) {
  for (const Block* block : region)
    runs_[block] = 0;
  runs_[region.front()] = 1;
  std::vector<char> isDone(region.front()->function().blockCount());
  double returning = 0;
  for (const Block* block : region) {
    const double runs = std::clamp(runs_[block] * iterations[block], fewestRuns, mostRuns);
    runs_[block] = runs;
    isDone[block->id()] = 1;
    for (const auto& [target, chance] : chances_[block]) {
      if (target == region.front())
        returning += runs * chance;
      else if (isDone[target->id()] == 0)
        runs_[target] += runs * chance;
    }
  }
  return returning;
}

double BlockFrequencies::probability(const Block* from, const Block* to) const {
  for (const auto& [target, chance] : chances_[from])
    if (target == to)
      return chance;
  return 0;
}

} // namespace brisk
