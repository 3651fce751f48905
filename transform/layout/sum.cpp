#include "transform/layout/sum.h"

#include "analysis/function_analyses.h"
#include "ir/address.h"

#include <algorithm>

namespace brisk::layout {
namespace {

/// Deeper arithmetic is seldom an address's own, and shared operands could take exponential time.
constexpr unsigned depthLimit = 4;

bool fitsInt16(const Sum& sum) { return sum.low() >= INT16_MIN && sum.high() <= INT16_MAX; }

/// What the instruction multiplies its first operand by, if that is all it does.
std::optional<std::int64_t> factorOf(const Instruction& instruction) {
  if (instruction.op() != Op::Mul && instruction.op() != Op::Shl)
    return std::nullopt;
  const auto* number = instruction.operand(1)->as<Number>();
  if (number != nullptr && instruction.op() == Op::Mul)
    return number->toSigned();
  if (number != nullptr && number->toUnsigned() < 15)
    return 1 << number->toUnsigned();
  return std::nullopt;
}

} // namespace

std::int64_t Sum::low() const {
  std::int64_t total = constant;
  for (const Term& term : terms)
    total += term.low();
  return total;
}

std::int64_t Sum::high() const {
  std::int64_t total = constant;
  for (const Term& term : terms)
    total += term.high();
  return total;
}

bool Sum::isMultipleOf(std::int64_t divisor) const {
  return constant % divisor == 0 &&
         std::ranges::all_of(terms, [&](const Term& term) { return term.scale % divisor == 0; });
}

Sum Sum::dividedBy(std::int64_t divisor) const {
  Sum quotient = *this;
  quotient.constant /= divisor;
  for (Term& term : quotient.terms)
    term.scale /= divisor;
  return quotient;
}

void Sum::add(const Sum& other, std::int64_t times) {
  constant += other.constant * times;
  for (Term term : other.terms) {
    term.scale *= times;
    if (const auto same = std::ranges::find(terms, term.value, &Term::value); same != terms.end())
      same->scale += term.scale;
    else
      terms.push_back(term);
  }
  std::erase_if(terms, [](const Term& term) { return term.scale == 0; });
}

Value* Sum::emit(Builder& builder, unsigned bits) const {
  Value* total = nullptr;
  for (const Term& term : terms) {
    const bool subtracts = total != nullptr && term.scale < 0;
    Value* product = builder.resize(term.value, bits);
    if (const std::int64_t scale = subtracts ? -term.scale : term.scale; scale != 1)
      product = builder.binaryWith(Op::Mul, product, scale);
    total =
        total != nullptr ? builder.binary(subtracts ? Op::Sub : Op::Add, total, product) : product;
  }
  if (total == nullptr)
    return builder.integer(bits, constant);
  return constant != 0 ? builder.binaryWith(Op::Add, total, constant) : total;
}

Sum SumFinder::leaf(Value* value, const Block* block) {
  if (const auto* number = value->as<Number>())
    return {number->toSigned()};
  const Range range = analyses_->of(block->function())->ranges().at(value, block);
  if (range.signedMin() >= range.signedMax())
    return {range.signedMin()};
  return {0, {{value, 1, range.signedMin(), range.signedMax()}}};
}

Sum SumFinder::expand(Value* value, const Block* block, unsigned depth) {
  const auto* instruction = value->as<Instruction>();
  if (instruction == nullptr || depth == depthLimit)
    return leaf(value, block);
  const auto operand = [&](unsigned i) {
    return expand(instruction->operand(i), block, depth + 1);
  };
  Sum sum;
  if (const std::optional<std::int64_t> factor = factorOf(*instruction)) {
    sum.add(products_ == Products::Kept ? leaf(instruction->operand(0), block) : operand(0),
            *factor);
  } else if (instruction->op() == Op::Add || instruction->op() == Op::Sub) {
    sum = operand(0);
    sum.add(operand(1), instruction->op() == Op::Add ? 1 : -1);
  } else {
    return leaf(value, block);
  }
  return fitsInt16(sum) ? sum : leaf(value, block);
}

Sum SumFinder::sumOf(Value* value, const Block* block) { return expand(value, block, 0); }

Sum SumFinder::offsetOf(const Instruction& gep, const Block* block, bool mayBePastEnd) {
  const AddressOffset offset = brisk::offsetOf(gep);
  const bool isConfined = gep.has(Flag::Inside) && offset.terms.size() == 1;
  Sum sum{offset.constant};
  for (const auto& [index, scale] : offset.terms) {
    // A count of bytes may hide a stride. Any other index is better kept as it was computed.
    const Sum expanded = scale == 1 && !isConfined ? sumOf(index, block) : Sum{};
    const bool hasStride =
        !expanded.terms.empty() && std::ranges::none_of(expanded.terms, [](const Term& term) {
          return std::abs(term.scale) == 1;
        });
    sum.add(hasStride ? expanded : leaf(index, block), scale);
  }
  if (isConfined && !sum.terms.empty()) {
    Term& term = sum.terms.front();
    const std::int64_t last = gep.elementType().size() - (mayBePastEnd ? 0 : 1);
    const std::int64_t min = std::max(term.min, ceilingDivide(-sum.constant, term.scale));
    const std::int64_t max = std::min(term.max, floorDivide(last - sum.constant, term.scale));
    if (min < max)
      term = {term.value, term.scale, min, max};
  }
  return sum;
}

Route SumFinder::routeOf(Value* pointer, const Block* block, bool isAccessed) {
  Route route{pointer};
  while (const Instruction* gep = match(route.base, Op::Gep)) {
    Sum offset = offsetOf(*gep, block, !isAccessed || route.offset.low() < 0);
    offset.add(route.offset);
    route = {gep->operand(0), std::move(offset)};
  }
  if (const std::optional<GlobalOffset> address = asGlobalOffset(route.base)) {
    route.base = address->global;
    route.offset.constant += address->offset;
  }
  route.offset.constant = static_cast<std::int16_t>(route.offset.constant);
  return route;
}

} // namespace brisk::layout
