// The strategies that serve every kind of operation.
#include "backend/arithmetic/strategy.h"

#include "ir/fold.h"

#include <fmt/core.h>

namespace brisk {

namespace {

/// The values of an operand, as `count` numbers from `first` up, wrapping at `bits`.
struct Domain {
  std::uint64_t first;
  unsigned count;
  unsigned bits;
};

std::optional<Domain> domainOf(const Range& range) {
  const std::uint64_t unsignedSpan = range.unsignedMax() - range.unsignedMin();
  const std::uint64_t signedSpan =
      static_cast<std::uint64_t>(range.signedMax()) - static_cast<std::uint64_t>(range.signedMin());
  if (std::min(unsignedSpan, signedSpan) > 255)
    return std::nullopt;
  if (unsignedSpan <= signedSpan)
    return Domain{range.unsignedMin(), static_cast<unsigned>(unsignedSpan + 1), range.bits()};
  return Domain{static_cast<std::uint64_t>(range.signedMin()),
                static_cast<unsigned>(signedSpan + 1), range.bits()};
}

/// What to take from the operand's low byte to make an index. A few idle entries save doing so.
std::uint8_t originOf(const Domain& domain) {
  constexpr unsigned mostIdleEntries = 24;
  const unsigned idle = std::min<unsigned>(domain.first & 0xff, 256 - domain.count);
  return idle <= mostIdleEntries ? 0 : domain.first;
}

/// The results of `op`, each at the index of the operand that gives it.
std::vector<std::uint64_t> resultsOver(const Domain& domain, Op op, const Problem& problem) {
  const unsigned bits = problem.a.bits();
  const std::uint8_t start = domain.first - originOf(domain);
  std::vector<std::optional<std::uint64_t>> results(std::min(start + domain.count, 256U));
  std::uint64_t filler = 0;
  for (unsigned i = 0; i < domain.count; ++i) {
    const std::uint64_t varying = (domain.first + i) & lowBits(domain.bits);
    if (const auto result = evaluateBinary(op, bits, problem.a.onlyValue().value_or(varying),
                                           problem.b.onlyValue().value_or(varying)))
      results[(start + i) % 256] = filler = result->get_ui();
  }
  std::vector<std::uint64_t> entries;
  entries.reserve(results.size());
  for (const std::optional<std::uint64_t>& result : results)
    entries.push_back(result.value_or(filler));
  return entries;
}

void defineHelper(Library::Item& helper, const Strategy& strategy, Library& library) {
  Function& function = *helper.global->as<Function>();
  Emitter emitter(*function.addBlock(), {}, library);
  const auto parameter = [&](unsigned index) {
    Argument* argument = function.argument(index);
    return Term{argument, Range::full(argument->type().bits())};
  };
  const Answer answer = strategy.emit(emitter, parameter(0), parameter(1));

  Builder& builder = emitter.builder();
  const unsigned bits = function.valueType().result().bits();
  Value* packed = builder.resize(emitter.resize(answer.result, parameter(0).bytes()).value, bits);
  if (bits > parameter(0).range.bits()) {
    Value* remainder = builder.resize(answer.remainder.value, bits);
    packed = builder.binary(Op::Or, packed, builder.binaryWith(Op::Shl, remainder, bits / 2));
  }
  builder.ret(packed);

  const Price price = emitter.price();
  helper.bytes = price.bytes + 1;
  helper.cycles = price.cycles + 6;
  helper.needs = price.needs;
}

} // namespace

Strategies strategiesFor(const Problem& problem) {
  if (problem.op == Op::Mul)
    return multiplyStrategies(problem);
  return classOf(problem.op) == OpClass::Shift ? shiftStrategies(problem)
                                               : divideStrategies(problem);
}

std::optional<Strategy> tabulated(const Problem& problem) {
  const bool firstVaries = !problem.a.onlyValue();
  if (firstVaries && !problem.b.onlyValue() && !problem.isSquare)
    return std::nullopt;
  const std::optional<Domain> domain = domainOf(firstVaries ? problem.a : problem.b);
  if (!domain)
    return std::nullopt;
  return Strategy{"a table", [=](Emitter& emit, const Term& a, const Term& b) {
                    const Term index = emit.binary(Op::Sub, emit.resize(firstVaries ? a : b, 1),
                                                   originOf(*domain));
                    const auto lookUp = [&](Op op) {
                      return emit.lookUp(fmt::format("{}_table", nameOf(op)), index,
                                         resultsOver(*domain, op, problem), problem.bytes());
                    };
                    Answer answer;
                    if (problem.wantsResult)
                      answer.result = lookUp(problem.op);
                    if (problem.wantsRemainder)
                      answer.remainder = lookUp(problem.remainderOp());
                    return answer;
                  }};
}

Strategy outlined(const Problem& problem, const Strategy& strategy) {
  const bool divides = problem.op == Op::UDiv || problem.op == Op::SDiv;
  std::string name = fmt::format("{}{}_{}", nameOf(problem.op), problem.a.bits(), strategy.name);
  std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return {strategy.name, [=](Emitter& emit, const Term& a, const Term& b) {
            const std::vector<unsigned> pieces(divides ? 2 : 1, problem.bytes());
            TypeGraph& types = emit.builder().context().types;
            const Type type = types.function(types.integer(problem.a.bits() * pieces.size()),
                                             {a.value->type(), b.value->type()});
            Library::Item& helper = emit.library().helper(name, type);
            if (!helper.global->isDefined())
              defineHelper(helper, strategy, emit.library());
            const std::vector<Term> results = emit.call(helper, {a, b}, pieces);
            return Answer{results.front(), results.back()};
          }};
}

} // namespace brisk
