// Emits every strategy for random problems and evaluates it. The runtime routines stand for their
// arithmetic here: routines_test.cpp shows that they do.
#include "backend/arithmetic/lower_arithmetic.h"
#include "backend/arithmetic/prepare.h"
#include "backend/arithmetic/site.h"
#include "ir/address.h"
#include "ir/fold.h"

#include <catch2/catch.hpp>

#include <random>

using namespace brisk;

namespace {

using Numbers = std::vector<mpz_class>;

mpz_class evaluate(const Function& function, const Numbers& arguments);

mpz_class evaluateRoutine(const Function& routine, const Numbers& arguments) {
  const auto isNamed = [&](const char* start) { return routine.name().starts_with(start); };
  const auto factor = [&](unsigned index, const char* signMark) {
    const unsigned bits = routine.valueType().parameters()[index].bits();
    const bool isSigned = routine.name().contains(signMark);
    return isSigned ? wrapSigned(arguments[index], bits) : arguments[index];
  };
  if (isNamed("__multiply"))
    return wrapUnsigned(factor(0, "multiply_s") * factor(1, "xs"),
                        routine.valueType().result().bits());
  if (isNamed("__divide"))
    return arguments[0] / arguments[1] | arguments[0] % arguments[1]
                                             << routine.valueType().parameters()[0].bits();
  const Op op = isNamed("__float_from_unsigned") ? Op::UnsignedToFloat : Op::FloatToUnsigned;
  return evaluateCast(op, 32, 32, arguments[0]).value();
}

/// Runs the code that lowering makes: pure operations, branches, calls and loads from tables.
mpz_class evaluate(const Function& function, const Numbers& arguments) {
  if (function.has(Trait::Runtime))
    return evaluateRoutine(function, arguments);
  Numbers values(function.valueCount());
  for (const Argument* argument : function.arguments())
    values[argument->id()] = arguments[argument->index()];
  const auto valueOf = [&](const Value* value) {
    return value->is<Number>()   ? value->as<Number>()->value()
           : value->isConstant() ? mpz_class(0)
                                 : values[value->id()];
  };
  const auto compute = [&](const Instruction& each) -> mpz_class {
    Numbers in;
    std::ranges::transform(each.operands(), std::back_inserter(in), valueOf);
    const unsigned bits = each.operand(0)->type().bits();
    switch (each.op()) {
    case Op::Gep: return 0;
    case Op::Select: return in[in[0] != 0 ? 1 : 2];
    case Op::Call: return evaluate(*each.directCallee(), {in.begin() + 1, in.end()});
    case Op::Load: {
      SplitAddress address = splitAddress(each.pointer());
      for (const ScaledIndex& term : address.terms)
        address.constant += valueOf(term.index).get_si() * term.scale;
      const std::span<const std::uint8_t> table = address.base->as<Variable>()->bytes();
      return std::vector(table.begin(), table.end()).at(address.constant);
    }
    default:
      return (classOf(each.op()) == OpClass::Cast
                  ? evaluateCast(each.op(), bits, each.type().bits(), in[0])
                  : evaluateBinary(each.op(), bits, in[0], in[1]))
          .value();
    }
  };
  for (const Block* block = function.entry();;) {
    const Instruction* each = block->firstNonPhi();
    for (; !each->isTerminator(); each = each->next())
      values[each->id()] = compute(*each);
    if (each->op() == Op::Return)
      return valueOf(each->operand(0));
    const Block* next =
        each->blocks()[each->op() == Op::Branch && valueOf(each->operand(0)) == 0 ? 1 : 0];
    std::vector<std::pair<unsigned, mpz_class>> inputs;
    for (const Instruction* phi : next->phis())
      inputs.emplace_back(phi->id(), valueOf(phi->incoming(block)));
    for (const auto& [id, input] : inputs)
      values[id] = input;
    block = next;
  }
}

class Sampler {
public:
  explicit Sampler(unsigned seed) : random_(seed) {}

  unsigned below(unsigned limit) { return random_() % limit; }
  std::uint64_t number(unsigned bits) {
    return random_() & lowBits(below(2) == 0 ? bits : 1 + below(bits));
  }

  /// Constants, and short and long intervals of either sign.
  Range range(unsigned bits) {
    const WideInt some = number(bits);
    const WideInt span = number(below(2) == 0 ? 8 : bits);
    switch (below(8)) {
    case 0: return Range::full(bits);
    case 1: return Range::constant(bits, some);
    case 2:
      return Range::constant(bits, (below(2) == 0 ? -span : 1ULL << below(bits)) & lowBits(bits));
    case 3: return Range::between(bits, some, some + span);
    case 4: return Range::between(bits, -span, number(7));
    case 5: return Range::between(bits, -span - 1, span);
    case 6: return Range::constant(bits, number(8));
    default: return Range::between(bits, 0, span);
    }
  }

  std::uint64_t within(const Range& range) {
    for (;;) {
      const bool isSigned = below(2) == 0;
      const WideInt least = isSigned ? WideInt{range.signedMin()} : WideInt{range.unsignedMin()};
      const WideInt most = isSigned ? WideInt{range.signedMax()} : WideInt{range.unsignedMax()};
      const WideInt step = below(4) == 0 ? 0 : number(64) % (most - least + 1);
      const std::uint64_t value =
          (below(2) == 0 ? least + step : most - step) & lowBits(range.bits());
      if (range.contains(value))
        return value;
    }
  }

private:
  std::mt19937_64 random_;
};

Function* addFunction(Module& module, Type result, const std::vector<Type>& parameters) {
  Function* function = module.addFunction("f", module.context().types.function(result, parameters));
  function->linkage = Linkage::Exported;
  function->addBlock();
  return function;
}

void checkStrategy(const Problem& problem, const Strategy& strategy, Context& context,
                   Sampler& sampler) {
  Module module(context);
  Library library(module);
  const unsigned bits = problem.a.bits();
  const Type type = context.types.integer(bits);
  Function* function = addFunction(module, type, {type, context.types.integer(problem.b.bits())});
  Emitter emitter(*function->entry(), {}, library);
  const Answer answer =
      solve(problem, strategy, emitter, function->argument(0), function->argument(1));
  emitter.builder().ret((problem.wantsResult ? answer.result : answer.remainder).value);

  const Op op = problem.wantsResult ? problem.op : problem.remainderOp();
  for (unsigned trial = 0; trial < 12; ++trial) {
    const mpz_class a = sampler.within(problem.a);
    const mpz_class b = problem.isSquare ? a : mpz_class(sampler.within(problem.b));
    const std::optional<mpz_class> expected = evaluateBinary(op, bits, a, b);
    if (expected && evaluate(*function, {a, b}) != *expected)
      FAIL(nameOf(op) << " i" << bits << " of " << a << " and " << b << " by " << strategy.name);
  }
}

/// A function of two arguments, before and after lowering.
struct Lowered {
  Lowered(unsigned bits, Level level, const std::function<Value*(Builder&, Value*, Value*)>& body) {
    const Type type = context.types.integer(bits);
    for (Module* module : {&original, &lowered}) {
      Function* function = addFunction(*module, type, {type, type});
      Builder builder(*function->entry());
      builder.ret(
          builder.resize(body(builder, function->argument(0), function->argument(1)), bits));
    }
    Diagnostics diagnostics;
    PassContext passContext{level, diagnostics};
    lowerArithmetic(lowered, passContext);
    for (const Function* function : lowered.definedFunctions())
      CHECK(std::ranges::none_of(function->instructions(),
                                 [](const Instruction* each) { return needsLowering(*each); }));
  }

  void check(const mpz_class& a, const mpz_class& b) const {
    CAPTURE(a, b);
    REQUIRE(evaluate(*lowered.find("f")->as<Function>(), {a, b}) ==
            evaluate(*original.find("f")->as<Function>(), {a, b}));
  }

  [[nodiscard]] unsigned callCount() const {
    return std::ranges::count(lowered.find("f")->as<Function>()->instructions(), Op::Call,
                              &Instruction::op);
  }

  Context context;
  Module original{context}, lowered{context};
};

} // namespace

TEST_CASE("every strategy computes its operation", "[arithmetic]") {
  const Op op = GENERATE(Op::Mul, Op::UDiv, Op::SDiv, Op::Shl, Op::LShr, Op::AShr);
  Context context;
  Sampler sampler(static_cast<unsigned>(op));
  for (unsigned round = 0; round < (classOf(op) == OpClass::Shift ? 200 : 600); ++round) {
    const unsigned bits = 8 * std::array{1, 1, 2, 2, 2, 2, 3, 4, 4, 5, 7, 8}[sampler.below(12)];
    Problem problem{op, sampler.range(bits),
                    sampler.range(classOf(op) == OpClass::Shift ? 8 : bits)};
    if (classOf(op) == OpClass::Shift && sampler.below(2) == 0)
      problem.b = Range::constant(8, sampler.below(bits));
    if (op == Op::Mul && sampler.below(8) == 0) {
      problem.isSquare = true;
      problem.b = problem.a;
    }
    problem.wantsRemainder = (op == Op::UDiv || op == Op::SDiv) && sampler.below(2) == 0;
    problem.wantsResult = !problem.wantsRemainder;
    const Strategies strategies = strategiesFor(problem);
    REQUIRE_FALSE(strategies.empty());
    for (const Strategy& strategy : strategies)
      checkStrategy(problem, strategy, context, sampler);
  }
}

TEST_CASE("a quotient, its remainder and its product with the divisor take one division",
          "[arithmetic]") {
  const Op division = GENERATE(Op::UDiv, Op::SDiv);
  const Lowered code(16, Level::O2, [&](Builder& b, Value* n, Value* d) {
    Value* whole = b.binary(Op::Mul, b.binary(division, n, d), d);
    return b.binary(Op::Xor, whole, b.binary(division == Op::UDiv ? Op::URem : Op::SRem, n, d));
  });
  CHECK(code.callCount() == 1);
  for (const unsigned n : {0, 7, 1000, 0x8000, 0xfff1})
    for (const unsigned d : {1, 3, 300, 0xfffd})
      code.check(n, d);
}

TEST_CASE("only the bits that are used are computed", "[arithmetic]") {
  const Level level = GENERATE(Level::O0, Level::O2, Level::O3, Level::Oz);
  const Lowered fixedPoint(32, level, [](Builder& b, Value* x, Value* y) {
    const auto widened = [&](Value* value) { return b.resize(b.resize(value, 16), 32, true); };
    return b.resize(b.binaryWith(Op::AShr, b.binary(Op::Mul, widened(x), widened(y)), 8), 16);
  });
  const Lowered bitTest(32, level, [](Builder& b, Value* x, Value* y) {
    return b.binaryWith(Op::And, b.binary(Op::LShr, x, b.resize(b.resize(y, 6), 8)), 1);
  });
  const Lowered oddWidth(32, level, [](Builder& b, Value* x, Value* y) {
    return b.binary(Op::SDiv, b.resize(x, 11), b.binaryWith(Op::Or, b.resize(y, 11), 1));
  });
  Sampler sampler(1);
  for (unsigned trial = 0; trial < 100; ++trial)
    for (const Lowered* code : {&fixedPoint, &bitTest, &oddWidth})
      code->check(sampler.number(32), sampler.number(32));
}

TEST_CASE("64-bit integers convert to floats and back", "[arithmetic]") {
  const bool isSigned = GENERATE(false, true);
  const Lowered roundTrip(64, Level::O2, [&](Builder& b, Value* x, Value*) {
    Value* rounded = b.cast(isSigned ? Op::SignedToFloat : Op::UnsignedToFloat, x,
                            b.context().types.floatType());
    return b.cast(isSigned ? Op::FloatToSigned : Op::FloatToUnsigned, rounded, x->type());
  });
  Sampler sampler(2);
  for (unsigned trial = 0; trial < 300; ++trial) {
    const mpz_class nearTie =
        (mpz_class(sampler.number(25)) << sampler.below(37)) + sampler.below(2);
    roundTrip.check(isSigned && trial % 2 == 0 ? wrapUnsigned(-nearTie, 64) : nearTie, 0);
  }
}
