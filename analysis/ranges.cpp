#include "analysis/ranges.h"

#include "analysis/conditions.h"
#include "analysis/constant_memory.h"
#include "analysis/midpoint.h"
#include "ir/address.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <queue>
#include <utility>

namespace brisk {

namespace {

constexpr unsigned joinsBeforeWidening = 2;
constexpr unsigned mostWidenings = 14;
constexpr unsigned mostNarrowings = 3;
/// How far a query looks into a value's operands for conditions on them.
constexpr unsigned queryDepth = 2;

unsigned bitsOf(const Value* value) { return value->type().isScalar() ? value->type().bits() : 1; }

Range nonNull() { return Range::between(16, 1, 0xffff); }

Range rangeOfConstant(const Value* value) {
  if (const auto* number = value->as<Number>())
    return Range::constant(bitsOf(value), number->toUnsigned());
  if (const auto address = asGlobalOffset(value);
      address && address->offset >= 0 && !address->global->isZeroPage())
    return nonNull();
  return Range::full(bitsOf(value));
}

} // namespace

/// Instructions are evaluated in reading order, and again whenever a range that they read
/// changes. Ranges grow to a fixpoint, widened at the phis that close cycles, and then shrink.
struct Ranges::Solution {
  struct State {
    Range range = Range::empty(0);
    unsigned limit = noNode;      ///< In `limits`.
    unsigned position = noNode;   ///< In `order`.
    unsigned lastReader = noNode; ///< In `readers`: of those since the range last changed.
    std::uint16_t changes = 0;
    bool isPending = false;
  };

  /// The lists of all values share one array, which spares each an allocation.
  struct Reader {
    const Instruction* instruction;
    unsigned previous;
  };

  Solution(const Function& function, const Dominators& dominators, const Given& given)
      : given(given), conditions(dominators), states(function.valueCount()),
        reached(function.blockCount()) {
    for (const Argument* argument : function.arguments()) {
      prepare(*argument);
      states[argument->id()].range = limited(*argument, Range::full(bitsOf(argument)));
    }
    for (const Block* block :
         dominators.blocksOf(readingOrder(dominators.graph(), dominators.tree()))) {
      for (const Instruction& instruction : *block) {
        states[instruction.id()].range = Range::empty(bitsOf(&instruction));
        states[instruction.id()].position = order.size();
        order.push_back(&instruction);
      }
    }
    reach(*function.entry());
    settle();
    isGrowing = false;
    for (State& state : states)
      if (std::exchange(state.changes, 0) > joinsBeforeWidening &&
          order[state.position]->op() == Op::Phi)
        schedule(*order[state.position]);
    settle();
    current = nullptr;
  }

  void prepare(const Value& value) {
    const auto limitTo = [&](const Range& range) {
      limits.push_back(limited(value, range));
      states[value.id()].limit = limits.size() - 1;
    };
    if (const auto known = given && value.type().isScalar() ? given(&value) : std::nullopt)
      limitTo(*known);
    if (value.bounds())
      limitTo(Range::from(bitsOf(&value), *value.bounds()));
  }

  [[nodiscard]] Range limited(const Value& value, const Range& range) const {
    const unsigned limit = states[value.id()].limit;
    return limit != noNode ? range.meet(limits[limit]) : range;
  }

  void schedule(const Instruction& instruction) {
    State& state = states[instruction.id()];
    if (reached[instruction.block()->id()] != 0 && !std::exchange(state.isPending, true))
      pending.push(state.position);
  }

  void reach(const Block& block) {
    const bool isNew = std::exchange(reached[block.id()], 1) == 0;
    for (const Instruction& instruction : block) {
      if (!isNew && instruction.op() != Op::Phi)
        break;
      if (isNew)
        prepare(instruction);
      if (!instruction.type().isVoid() || instruction.isTerminator())
        schedule(instruction);
    }
  }

  void settle() {
    while (!pending.empty()) {
      current = order[pending.top()];
      prefetch(order[std::min(pending.top() + prefetchDistance, order.size() - 1)]);
      pending.pop();
      states[current->id()].isPending = false;
      if (!current->isTerminator())
        update(*current);
      else if (isGrowing)
        follow(*current);
    }
  }

  void follow(const Instruction& exit) {
    const Range choice = exit.blocks().size() > 1 ? at(exit.operand(0), exit.block(), 0) : Range();
    for (unsigned index = 0; index < exit.blocks().size(); ++index)
      if (mayTake(exit, index, choice))
        reach(*exit.blocks()[index]);
  }

  static bool mayTake(const Instruction& exit, unsigned index, const Range& choice) {
    if (exit.op() == Op::Branch)
      return choice.contains(index == 0 ? 1 : 0);
    if (index != 0)
      return choice.bits() > 64 || choice.contains(exit.operand(index)->as<Number>()->toUnsigned());
    const auto only = exit.blocks().size() > 1 ? choice.onlyValue() : std::nullopt;
    return !only || std::ranges::none_of(exit.operands().subspan(1), [&](const Value* each) {
      return each->as<Number>()->toUnsigned() == *only;
    });
  }

  void update(const Instruction& instruction) {
    State& state = states[instruction.id()];
    Range range = limited(instruction, evaluate(instruction));
    if (!isGrowing)
      range = state.changes < mostNarrowings ? state.range.meet(range) : state.range;
    else if (closesCycle(instruction))
      range = limited(instruction, grown(instruction, range));
    else
      range = state.range.join(range);
    if (range == state.range)
      return;
    state.range = range;
    ++state.changes;
    for (; state.lastReader != noNode; state.lastReader = readers[state.lastReader].previous)
      schedule(*readers[state.lastReader].instruction);
  }

  [[nodiscard]] bool closesCycle(const Instruction& phi) const {
    return phi.op() == Op::Phi && std::ranges::any_of(phi.blocks(), [&](const Block* from) {
             return states[from->last()->id()].position > states[phi.id()].position;
           });
  }

  [[nodiscard]] Range grown(const Instruction& phi, const Range& range) const {
    const State& state = states[phi.id()];
    const Range joined = state.range.join(range);
    if (state.changes < joinsBeforeWidening || joined == state.range)
      return joined;
    if (state.changes >= mostWidenings)
      return Range::full(range.bits());
    return state.range.widen(range, wideningStops(&phi));
  }

  Range evaluate(const Instruction& instruction) {
    const Block* block = instruction.block();
    switch (instruction.op()) {
    case Op::Phi: {
      Range range = Range::empty(bitsOf(&instruction));
      for (unsigned index = 0; index < instruction.operandCount(); ++index)
        range = range.join(onEdge(instruction.operand(index), instruction.blocks()[index], block));
      conditions.forEach(&instruction, block, [&](const Condition& condition) {
        if (condition.subject == &instruction && condition.other->isConstant())
          range = constrain(condition.op, range, rangeOfConstant(condition.other));
      });
      return range;
    }
    case Op::Select: return arm(instruction, true).join(arm(instruction, false));
    case Op::Alloca: return nonNull();
    case Op::Load: return loaded(instruction);
    case Op::Gep: return address(instruction);
    default: return computed(instruction, block, 1);
    }
  }

  /// From the ranges that the operands have in `block`.
  Range computed(const Instruction& instruction, const Block* block, unsigned depth) {
    const Op op = instruction.op();
    const auto operand = [&](unsigned index) {
      return at(instruction.operand(index), block, depth);
    };
    if (op == Op::Trunc || op == Op::ZExt || op == Op::SExt)
      return castRange(op, operand(0), bitsOf(&instruction));
    if (op == Op::PtrToInt || op == Op::IntToPtr)
      return operand(0);
    if (classOf(op) > OpClass::Comparison && op != Op::PtrDiff)
      return Range::full(bitsOf(&instruction));
    const Range range = binaryRange(op, operand(0), operand(1));
    if (isComparison(op) && range.isFull())
      return impliedOutcome(instruction, block);
    if (op == Op::Add)
      return range.meet(midpoint(instruction, block));
    return op == Op::Sub ? range.meet(orderedDifference(instruction, block)) : range;
  }

  Range midpoint(const Instruction& sum, const Block* block) {
    const auto ends =
        endsAround(sum, [&](const Value* value) { return at(value, block, 1).isNonNegative(); });
    if (!ends)
      return Range::full(bitsOf(&sum));
    return binaryRange(Op::LShr,
                       binaryRange(Op::Add, at(ends->low, block, 1), at(ends->high, block, 1)),
                       Range::constant(8, 1));
  }

  Range impliedOutcome(const Instruction& test, const Block* block) const {
    Range range = Range::full(1);
    conditions.forEach(test.operand(0), block, [&](const Condition& condition) {
      if (const auto holds = condition.decides(test.op(), test.operand(0), test.operand(1)))
        range = Range::constant(1, *holds ? 1 : 0);
    });
    return range;
  }

  /// `a - b` does not wrap where a branch has shown which is larger, as in an absolute difference.
  Range orderedDifference(const Instruction& difference, const Block* block) {
    const Value* a = difference.operand(0);
    const Value* b = difference.operand(1);
    Range range = Range::full(bitsOf(a));
    conditions.forEach(a, block, [&](const Condition& condition) {
      const Op order = toUnsigned(condition.op);
      if (condition.subject != a || condition.other != b || (order != Op::UGt && order != Op::UGe))
        return;
      const Range larger = at(a, block, 0);
      const Range smaller = at(b, block, 0);
      const WideInt most = isSignedComparison(condition.op)
                               ? WideInt{larger.signedMax()} - smaller.signedMin()
                               : WideInt{larger.unsignedMax()} - smaller.unsignedMin();
      range = range.meet(Range::between(range.bits(), order == Op::UGt ? 1 : 0, most));
    });
    return range;
  }

  Range arm(const Instruction& select, bool holds) {
    const Value* value = select.operand(holds ? 1 : 2);
    if (!at(select.operand(0), select.block(), 0).contains(holds ? 1 : 0))
      return Range::empty(bitsOf(&select));
    return assuming(conditionsWhen(select.operand(0), holds, *select.block()), value,
                    select.block());
  }

  Range address(const Instruction& gep) {
    // A pointer stays inside its object, whereas a fixed address may be walked round to zero.
    const Value* base = splitAddress(gep.operand(0)).base;
    if (match(base, Op::Alloca) != nullptr ||
        (base->is<Global>() && base->as<Global>()->isDefined()))
      return at(base, gep.block(), 0);
    Range range = at(gep.operand(0), gep.block(), 0);
    if (range.isFull() || range == nonNull())
      return Range::full(16);
    const AddressOffset offset = offsetOf(gep);
    range = binaryRange(Op::Add, range, Range::constant(16, offset.constant));
    for (const ScaledIndex& term : offset.terms)
      range = binaryRange(
          Op::Add, range,
          binaryRange(Op::Mul, at(term.index, gep.block(), 1), Range::constant(16, term.scale)));
    return range;
  }

  Range loaded(const Instruction& load) {
    const SplitAddress split = splitAddress(load.pointer());
    const Variable* table = asConstantData(split.base);
    if (table == nullptr || load.has(Flag::Volatile) || !load.type().isInteger() ||
        bitsOf(&load) % 8 != 0)
      return Range::full(bitsOf(&load));
    std::int64_t first = split.constant;
    std::int64_t last = split.constant;
    std::int64_t stride = 0;
    for (const ScaledIndex& term : split.terms) {
      const Range index = at(term.index, load.block(), 1);
      if (index.isEmpty())
        return Range::empty(bitsOf(&load));
      first += index.signedMin() * term.scale;
      last += index.signedMax() * term.scale;
      stride = std::gcd(stride, term.scale << std::countr_one(index.knownZeros()));
    }
    return rangeOfEntries(*table, first, last, std::max<std::int64_t>(stride, 1),
                          load.type().size());
  }

  Range of(const Value* value) {
    if (value->isConstant())
      return rangeOfConstant(value);
    if (value->id() >= states.size() || states[value->id()].range.bits() != bitsOf(value))
      return Range::full(bitsOf(value));
    State& state = states[value->id()];
    if (current != nullptr &&
        (state.lastReader == noNode || readers[state.lastReader].instruction != current)) {
      readers.push_back({current, state.lastReader});
      state.lastReader = readers.size() - 1;
    }
    return state.range;
  }

  Range at(const Value* value, const Block* block, unsigned depth) {
    Range range = of(value);
    conditions.forEach(value, block, [&](const Condition& condition) {
      range = refined(range, value, condition, block, depth);
    });
    // A branch since the value was computed may have told more about its operand.
    const auto* instruction = value->as<Instruction>();
    if (depth != 0 && instruction != nullptr && !instruction->isErased() &&
        instruction->block() != block && reversibleSource(value) != nullptr)
      range = range.meet(computed(*instruction, block, depth - 1));
    return range;
  }

  /// `range` holds of `value`, which is the condition's subject or one of its sources.
  Range refined(const Range& range, const Value* value, const Condition& condition,
                const Block* block, unsigned depth) {
    const Range other = depth != 0 ? at(condition.other, block, 0) : of(condition.other);
    if (condition.subject == value)
      return constrain(condition.op, range, other);
    // A subject that the condition's own block computes may be waiting for this very range.
    const auto* subject = condition.subject->as<Instruction>();
    const bool isLater = subject != nullptr && subject->block() == condition.block;
    Range known = constrain(condition.op,
                            isLater ? Range::full(bitsOf(subject)) : of(condition.subject), other);
    for (const Value* step = condition.subject; step != value; step = reversibleSource(step)) {
      if (reversibleSource(step) == nullptr)
        return range;
      known = sourcesGiving(*step->as<Instruction>(), known);
    }
    return range.meet(known);
  }

  /// The values of its reversible source for which the instruction's result is in `results`.
  Range sourcesGiving(const Instruction& instruction, const Range& results) {
    const unsigned bits = bitsOf(instruction.operand(0));
    if (results.isEmpty())
      return Range::empty(bits);
    switch (instruction.op()) {
    case Op::Add: return binaryRange(Op::Sub, results, rangeOfConstant(instruction.operand(1)));
    case Op::Or: return Range::between(bits, 0, results.unsignedMax());
    case Op::Shl: {
      const Range count = rangeOfConstant(instruction.operand(1));
      const bool losesBits = of(instruction.operand(0)).unsignedBits() + count.unsignedMax() > bits;
      return losesBits ? Range::full(bits) : binaryRange(Op::LShr, results, count);
    }
    default: return castRange(Op::Trunc, results, bits);
    }
  }

  Range assuming(const ConditionList& assumed, const Value* value, const Block* block) {
    Range range = at(value, block, 1);
    const Value* source = reversibleSource(value);
    for (const Condition& condition : assumed) {
      range = refined(range, value, condition, block, 1);
      if (source != nullptr && condition.subject == source)
        range = range.meet(fromSource(*value->as<Instruction>(),
                                      refined(at(source, block, 0), source, condition, block, 1)));
    }
    return range;
  }

  static Range fromSource(const Instruction& instruction, const Range& source) {
    return instruction.operandCount() == 2
               ? binaryRange(instruction.op(), source, rangeOfConstant(instruction.operand(1)))
               : castRange(instruction.op(), source, bitsOf(&instruction));
  }

  Range onEdge(const Value* value, const Block* from, const Block* to) {
    if (!isTaken(from, to))
      return Range::empty(bitsOf(value));
    return value->isConstant() ? rangeOfConstant(value)
                               : assuming(conditionsOnEdge(*from, *to), value, from);
  }

  bool isTaken(const Block* from, const Block* to) {
    const Instruction& exit = *from->terminator();
    if (!isReached(from) || exit.blocks().size() == 1)
      return isReached(from);
    const Range choice = at(exit.operand(0), from, 0);
    for (unsigned index = 0; index < exit.blocks().size(); ++index)
      if (exit.blocks()[index] == to && mayTake(exit, index, choice))
        return true;
    return false;
  }

  [[nodiscard]] bool isReached(const Block* block) const {
    return block->id() >= reached.size() || reached[block->id()] != 0;
  }

  const Given& given; ///< Used only during construction.
  Conditions conditions;
  std::vector<State> states;
  std::vector<Range> limits;
  std::vector<Reader> readers;
  std::vector<char> reached;
  std::vector<const Instruction*> order;
  std::priority_queue<unsigned, std::vector<unsigned>, std::greater<>> pending;
  const Instruction* current = nullptr;
  bool isGrowing = true;
};

Ranges::Ranges(const Function& function, const Dominators& dominators, const Given& given)
    : solution_(std::make_unique<Solution>(function, dominators, given)) {}

Ranges::~Ranges() = default;

Range Ranges::of(const Value* value) const { return solution_->of(value); }

Range Ranges::at(const Value* value, const Block* block) const {
  return solution_->at(value, block, queryDepth);
}

Range Ranges::onEdge(const Value* value, const Block* from, const Block* to) const {
  return solution_->onEdge(value, from, to);
}

bool Ranges::isTaken(const Block* from, const Block* to) const {
  return solution_->isTaken(from, to);
}

bool Ranges::isReached(const Block* block) const { return solution_->isReached(block); }

} // namespace brisk
