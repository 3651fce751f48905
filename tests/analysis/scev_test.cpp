/// Scalar evolution against plain execution.
#include "analysis/ranges.h"
#include "analysis/scev/evolution.h"
#include "analysis/scev/solve.h"
#include "ir/builder.h"
#include "ir/fold.h"

#include <catch2/catch.hpp>

#include <array>
#include <random>

using namespace brisk;
using namespace brisk::scev;

namespace {

constexpr std::array predicates{Op::Eq,  Op::Ne,  Op::ULt, Op::ULe, Op::UGt,
                                Op::UGe, Op::SLt, Op::SLe, Op::SGt, Op::SGe};

/// A function of two arguments, whose entry leads to a loop of one block.
struct OneLoop {
  OneLoop(Context& context, unsigned bits)
      : module(context), type(context.types.integer(bits)),
        function(*module.addFunction(
            "f", context.types.function(context.types.voidType(), {type, type}))),
        entry(*function.addBlock()), body(*function.addBlock()), done(*function.addBlock()) {
    Builder(done).ret();
  }

  Instruction* variable(Value* start) {
    Instruction* phi = Builder(body).phi(start->type());
    phi->addPair(start, &entry);
    return phi;
  }

  Module module;
  Type type;
  Function& function;
  Block &entry, &body, &done;
};

/// The values of one run, by which expressions are judged.
struct Run {
  std::map<const Value*, mpz_class> values;
  unsigned iteration = 0;

  mpz_class operator[](const Value* value) const {
    return value->is<Number>() ? value->as<Number>()->value() : values.at(value);
  }

  void execute(const Instruction& instruction) {
    const Op op = instruction.op();
    const unsigned bits = instruction.operand(0)->type().bits();
    const mpz_class first = (*this)[instruction.operand(0)];
    values[&instruction] = classOf(op) == OpClass::Cast
                               ? *evaluateCast(op, bits, instruction.type().bits(), first)
                               : *evaluateBinary(op, bits, first, (*this)[instruction.operand(1)]);
  }

  [[nodiscard]] mpz_class evaluate(Expr expr) const {
    return wrapUnsigned(exact(expr), expr->bits);
  }

private:
  [[nodiscard]] mpz_class stepThrough(Expr recurrence) const {
    std::vector<mpz_class> chain;
    for (; recurrence->kind == Kind::Recurrence; recurrence = recurrence->step())
      chain.push_back(evaluate(recurrence->start()));
    chain.push_back(evaluate(recurrence));
    for (unsigned done = 0; done < iteration; ++done)
      for (std::size_t index = 0; index + 1 < chain.size(); ++index)
        chain[index] += chain[index + 1];
    return chain[0];
  }

  [[nodiscard]] mpz_class exact(Expr expr) const {
    if (expr->kind == Kind::Recurrence)
      return stepThrough(expr);
    std::vector<mpz_class> parts;
    for (const Expr operand : expr->operands)
      parts.push_back(evaluate(operand));
    switch (expr->kind) {
    case Kind::Constant: return expr->constant;
    case Kind::Unknown: return (*this)[expr->value];
    case Kind::Truncate:
    case Kind::ZeroExtend: return parts[0];
    case Kind::SignExtend: return wrapSigned(parts[0], expr->operands[0]->bits);
    case Kind::Sum: return std::accumulate(parts.begin(), parts.end(), mpz_class(0));
    case Kind::Product:
      return std::accumulate(parts.begin(), parts.end(), mpz_class(1),
                             std::multiplies<mpz_class>());
    case Kind::Quotient: return parts[0] / parts[1];
    default: return parts[evaluateBinary(orderOf(expr->kind), expr->bits, parts[0], parts[1]) == 0];
    }
  }
};

/// The first iteration in which `start + step * k` fails the comparison with each bound, or -1.
std::vector<int> countByRunning(unsigned bits, Op op, int start, int step) {
  const int modulus = 1 << bits;
  const int bias = isSignedComparison(op) ? modulus / 2 : 0;
  const Op order = toUnsigned(op);
  const bool whenLess = order == Op::Ne || order == Op::ULt || order == Op::ULe;
  const bool whenEqual = order == Op::Eq || order == Op::ULe || order == Op::UGe;
  const bool whenGreater = order == Op::Ne || order == Op::UGt || order == Op::UGe;
  std::vector<int> counts(modulus, -1);
  for (int bound = 0; bound < modulus; ++bound) {
    for (int k = 0; k < modulus; ++k) {
      const int difference = (((start + step * k) % modulus) ^ bias) - (bound ^ bias);
      if (!(difference < 0 ? whenLess : difference == 0 ? whenEqual : whenGreater)) {
        counts[bound] = k;
        break;
      }
    }
  }
  return counts;
}

/// Compares the solver with execution for every bound, and returns the disagreements.
unsigned solveAll(Op op, const std::vector<int>& starts, const std::vector<int>& steps) {
  Context context;
  OneLoop shape(context, 8);
  Builder(shape.entry).jump(&shape.body);
  Builder(shape.body).jump(&shape.body);
  const Dominators dominators(shape.function);
  const Loops loops(dominators);
  Algebra algebra(dominators);
  std::vector<Interval> allowed;
  allowed.reserve(256);
  for (int bound = 0; bound < 256; ++bound)
    allowed.push_back(Interval::satisfying(op, {bound, bound}, 8));

  unsigned wrong = 0;
  for (const int start : starts) {
    for (const int step : steps) {
      const Expr counter =
          algebra.recurrence(algebra.constant(8, start), algebra.constant(8, step), loops.all()[0]);
      const std::vector<int> counts = countByRunning(8, op, start, step);
      for (int bound = 0; bound < 256; ++bound)
        wrong += firstIterationOutside(counter, allowed[bound]).value_or(-1) != counts[bound];
    }
  }
  return wrong;
}

class RandomLoop : public OneLoop {
public:
  RandomLoop(Context& context, std::mt19937& random)
      : OneLoop(context, random() % 2 == 0 ? 8 : 16), random_(random) {
    Value* start = invariant();
    Value* bound = invariant();
    Value* firstTotal = invariant();
    Value* step = random() % 4 == 0 ? invariant() : number(static_cast<int>(random() % 9) - 4);
    const Op op = predicates[random() % predicates.size()];
    Builder before(entry);
    if (random() % 2 == 0)
      before.branch(before.binary(op, start, bound), &body, &done);
    else
      before.jump(&body);

    Instruction* counter = variable(start);
    Instruction* total = variable(firstTotal);
    Builder inside(body);
    Value* next = inside.binary(Op::Add, counter, step);
    counter->addPair(next, &body);
    total->addPair(inside.binary(Op::Add, total, counter), &body);
    pool_ = {counter, next, total, start, bound};
    for (unsigned made = 0; made < 8; ++made)
      pool_.push_back(expression(inside));
    if (random() % 4 == 0) { // The bound moves too.
      Instruction* limit = variable(bound);
      bound = inside.binaryWith(Op::Add, limit, static_cast<int>(random() % 5) - 2);
      limit->addPair(bound, &body);
    }
    Value* tested = pool_[random() % 8 == 0 ? 2 : random() % 2];
    inside.branch(inside.binary(op, tested, bound), &body, &done);
  }

  Value* number(int value) { return module.context().number(type, value); }
  /// Mostly near the places where a reading wraps.
  int edgyNumber() {
    const int half = 1 << (type.bits() - 1);
    return static_cast<int>(random_() % 2) * half + static_cast<int>(random_() % 60) - 30;
  }

private:
  Value* invariant() {
    if (random_() % 3 == 0)
      return number(edgyNumber());
    Value* argument = function.argument(random_() % 2);
    const unsigned form = random_() % 4;
    return form < 2
               ? argument
               : Builder(entry).binaryWith(form == 2 ? Op::And : Op::Add, argument, random_() % 32);
  }

  Value* expression(Builder& builder) {
    constexpr std::array ring{Op::Add, Op::Sub, Op::Mul};
    constexpr std::array withConstant{Op::Add,  Op::Mul,  Op::Shl, Op::LShr, Op::AShr,
                                      Op::UDiv, Op::URem, Op::And, Op::Or,   Op::Xor};
    Value* left = pool_[random_() % pool_.size()];
    Value* right = pool_[random_() % pool_.size()];
    const bool isSigned = random_() % 2 == 0;
    switch (random_() % 3) {
    case 0: return builder.resize(left, 8U << random_() % 3, isSigned);
    case 1:
      return builder.binary(ring[random_() % ring.size()], left,
                            builder.resize(right, left->type().bits(), isSigned));
    default:
      return builder.binaryWith(withConstant[random_() % withConstant.size()], left,
                                1 + random_() % 4);
    }
  }

  std::mt19937& random_;
  std::vector<Value*> pool_;
};

void checkValue(Evolution& evolution, Instruction& instruction, const Run& run) {
  const Expr expr = evolution.of(&instruction);
  const Interval bounds = evolution.bounds(expr, instruction.block());
  const mpz_class actual = run[&instruction];
  bool agrees = run.evaluate(expr) == actual &&
                wrapUnsigned(actual - bounds.low, expr->bits) <= bounds.span();
  if (expr->kind == Kind::Recurrence)
    agrees &=
        run.evaluate(evolution.atIteration(expr, evolution.constant(16, run.iteration))) == actual;
  if (!agrees)
    FAIL(printInstruction(instruction)
         << " is " << toString(expr, LocalNames(instruction.function())) << " in [" << bounds.low
         << ", " << bounds.high << "] is " << actual << " at " << run.iteration);
}

/// Runs the start of the loop, checking each value on the way. Returns whether the loop ended.
bool runChecking(RandomLoop& shape, Evolution& evolution, Run& run) {
  constexpr unsigned patience = 70;
  for (const Block* from = &shape.entry; run.iteration < patience; from = &shape.body) {
    const Run before = run;
    for (Instruction& instruction : shape.body) {
      if (instruction.isTerminator())
        break;
      if (instruction.op() == Op::Phi)
        run.values[&instruction] = before[instruction.incoming(from)];
      else
        run.execute(instruction);
      if (run.iteration % 16 < 2 || instruction.op() == Op::Phi)
        checkValue(evolution, instruction, run);
    }
    if (run[shape.body.terminator()->operand(0)] == 0)
      return true;
    ++run.iteration;
  }
  return false;
}

} // namespace

TEST_CASE("every 4-bit loop of constants is counted as it runs", "[scev]") {
  Context context;
  const Op op = GENERATE(from_range(predicates));
  unsigned wrong = 0;
  for (int startAndStep = 0; startAndStep < 256; ++startAndStep) {
    const int start = startAndStep / 16;
    const int step = startAndStep % 16;
    const std::vector<int> counts = countByRunning(4, op, start, step);
    for (int bound = 0; bound < 16 && step != 0; ++bound) {
      OneLoop shape(context, 4);
      Builder(shape.entry).jump(&shape.body);
      Instruction* counter = shape.variable(context.integer(4, start));
      Builder builder(shape.body);
      counter->addPair(builder.binaryWith(Op::Add, counter, step), &shape.body);
      builder.branch(builder.binaryWith(op, counter, bound), &shape.body, &shape.done);
      const Dominators dominators(shape.function);
      const Loops loops(dominators);
      const TripCount trips = Evolution(dominators, loops).tripCount(loops.all()[0]);
      wrong += trips.most.value_or(-1) != counts[bound];
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("8-bit loops with awkward starts and steps are counted as they run", "[scev]") {
  const Op op = GENERATE(from_range(predicates));
  CHECK(solveAll(op, {0, 1, 127, 128, 255}, {1, 2, 3, 6, 64, 127, 128, 129, 250, 255}) == 0);
}

TEST_CASE("every 8-bit loop of constants is counted as it runs", "[.exhaustive]") {
  const Op op = GENERATE(from_range(predicates));
  std::vector<int> bytes(256);
  std::ranges::iota(bytes, 0);
  CHECK(solveAll(op, bytes, {bytes.begin() + 1, bytes.end()}) == 0);
}

TEST_CASE("random loops do what their recurrences, bounds and counts say", "[scev]") {
  const unsigned loopCount = 2000;
  std::mt19937 random(Catch::rngSeed());
  Context context;
  unsigned counted = 0;
  for (unsigned made = 0; made < loopCount; ++made) {
    RandomLoop shape(context, random);
    const Dominators dominators(shape.function);
    const Loops loops(dominators);
    const Ranges ranges(shape.function, dominators);
    Evolution evolution(dominators, loops, &ranges);
    const Loop& loop = loops.all()[0];
    const TripCount trips = evolution.tripCount(loop);
    CAPTURE(made, toString(trips.exact, LocalNames(shape.function)));
    counted += trips.exact ? 1 : 0;

    for (unsigned attempt = 0; attempt < 3; ++attempt) {
      Run run;
      for (const Argument* argument : shape.function.arguments())
        run.values[argument] = wrapUnsigned(shape.edgyNumber(), shape.type.bits());
      for (const Instruction& instruction : shape.entry)
        if (!instruction.isTerminator())
          run.execute(instruction);
      const Instruction& guard = *shape.entry.terminator();
      if (guard.op() == Op::Branch && run[guard.operand(0)] == 0)
        continue;

      const bool ended = runChecking(shape, evolution, run);
      REQUIRE(trips.most.value_or(run.iteration) >= run.iteration);
      if (!trips.exact)
        continue;
      const mpz_class count = run.evaluate(trips.exact);
      REQUIRE((ended ? count == run.iteration : count >= run.iteration));
      for (Instruction& instruction : shape.body)
        if (ended && !instruction.isTerminator())
          if (const Expr last = evolution.onExit(&instruction, loop, &shape.body))
            REQUIRE(run.evaluate(last) == run[&instruction]);
    }
  }
  CHECK(counted > loopCount / 5);
}
