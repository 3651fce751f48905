// The charges suppose that a lone byte stays in A and wider values live in zero page, and that
// the back end spends nothing on bytes that are known or only moved.
#include "backend/arithmetic/emitter.h"

#include <algorithm>

namespace brisk {

namespace {

bool isZero(const Term& term) { return term.range.onlyValue() == 0U; }

unsigned byteOf(std::uint64_t value, unsigned index) { return value >> 8 * index & 0xff; }

/// The low bytes that are always zero.
unsigned zeroBytes(const Range& range) { return std::countr_zero(range.possibleOnes()) / 8; }

/// How many bytes need an instruction of their own.
unsigned workingBytes(Op op, const Range& a, const Range& b, const Range& result) {
  if (op == Op::Add || op == Op::Sub) {
    const unsigned skipped = std::max(op == Op::Add ? zeroBytes(a) : 0, zeroBytes(b));
    return unsignedBytes(result) - std::min(skipped, unsignedBytes(result));
  }
  if (isSignedComparison(op) && b.onlyValue() == 0U)
    return 1;
  if (isComparison(op)) {
    const unsigned bytes = std::max(unsignedBytes(a), unsignedBytes(b));
    return op == Op::Eq || op == Op::Ne ? bytes : bytes - std::min(zeroBytes(b), bytes - 1);
  }
  unsigned count = 0;
  for (unsigned i = 0; i < unsignedBytes(result); ++i)
    count += byteOf(a.possibleOnes(), i) != 0 && byteOf(b.possibleOnes(), i) != 0 ? 1 : 0;
  return count;
}

} // namespace

Price Emitter::price() const {
  Price total;
  const auto include = [&](this const auto& self, const Library::Item* item) -> void {
    if (item == nullptr || std::ranges::contains(total.needs, item))
      return;
    total.needs.push_back(item);
    std::ranges::for_each(item->needs, self);
  };
  for (const Charge& charge : charges_) {
    if (charge.instruction->isErased())
      continue;
    total.cycles += charge.cycles;
    total.bytes += charge.bytes;
    include(charge.need);
  }
  return total;
}

Term Emitter::constant(unsigned bytes, std::uint64_t value) {
  return {builder_.integer(8 * bytes, value),
          Range::constant(8 * bytes, value & lowBits(8 * bytes))};
}

Term Emitter::binary(Op op, Term a, Term b) {
  const unsigned bytes = std::max(a.bytes(), b.bytes());
  a = resize(a, bytes);
  b = resize(b, bytes);
  const bool zeroIsNeutral = op == Op::Add || op == Op::Or || op == Op::Xor;
  if (isZero(b) && (zeroIsNeutral || op == Op::Sub))
    return a;
  if (isZero(a) && zeroIsNeutral)
    return b;
  const Range range = binaryRange(op, a.range, b.range);
  if (const auto known = range.onlyValue())
    return {builder_.integer(range.bits(), *known), range};
  const Term result{builder_.binary(op, a.value, b.value), range};
  const unsigned work = workingBytes(op, a.range, b.range, range);
  if (isComparison(op))
    return charged(result, 6.0 * work - 3, 4.0 * work - 2);
  const bool carries = op == Op::Add || op == Op::Sub;
  if (unsignedBytes(range) == 1)
    return charged(result, carries ? 6 : 3, carries ? 4 : 2);
  return charged(result, (carries ? 2 : 0) + 8.0 * work, (carries ? 1 : 0) + 5.5 * work);
}

Term Emitter::shift(Op op, const Term& value, unsigned count) {
  if (count == 0)
    return value;
  const Range range = binaryRange(op, value.range, Range::constant(8, count));
  if (const auto known = range.onlyValue())
    return constant(value.bytes(), *known);
  const Range& wider = op == Op::Shl ? range : value.range;
  const unsigned idle = std::max(count / 8, op == Op::Shl ? zeroBytes(range) : 0);
  const unsigned work = std::max(unsignedBytes(wider), idle + 1) - idle;
  const unsigned steps =
      work > 1 || count % 8 == 7 ? std::min(count % 8, 9 - count % 8) : count % 8;
  const unsigned sign = op == Op::AShr ? 2 : 0;
  const unsigned moves = work > 1 && steps > 0 ? work : 0;
  return charged({builder_.binaryWith(op, value.value, count), range},
                 steps * (5.0 * work - 3 + sign) + 4 * moves,
                 steps * (2.0 * work - 1 + sign) + 3 * moves);
}

Term Emitter::shiftInLoop(Op op, Term value, Term count, double trips) {
  const auto loop = [&] {
    repeat(trips + 1, {&value, &count}, [&] {
      value = shift(op, value, 1);
      count = binary(Op::Sub, count, 1);
      return binary(Op::Ne, count, 0);
    });
  };
  when(binary(Op::Ne, count, 0), {&value}, loop, (trips + 0.01) / (trips + 1));
  return value;
}

Term Emitter::negatedIf(const Term& condition, Term value) {
  when(condition, {&value}, [&] { value = binary(Op::Sub, constant(value.bytes(), 0), value); });
  return value;
}

Term Emitter::resize(const Term& value, unsigned bytes, bool isSigned) {
  if (value.range.bits() == 8 * bytes)
    return value;
  const bool extendsSign = isSigned && !value.range.isNonNegative();
  const Op op = 8 * bytes < value.range.bits() ? Op::Trunc : extendsSign ? Op::SExt : Op::ZExt;
  const Term result{builder_.resize(value.value, 8 * bytes, extendsSign),
                    castRange(op, value.range, 8 * bytes)};
  return op == Op::SExt ? charged(result, 9, 8) : result;
}

Term Emitter::slice(const Term& value, unsigned first, unsigned count) {
  return resize(shift(Op::LShr, value, 8 * first), count);
}

Term Emitter::lookUp(const std::string& name, const Term& index,
                     std::span<const std::uint64_t> entries, unsigned bytes) {
  Term result = constant(bytes, 0);
  for (unsigned plane = 0; plane < bytes; ++plane) {
    std::vector<std::uint8_t> content;
    for (const std::uint64_t entry : entries)
      content.push_back(byteOf(entry, plane));
    const auto [least, most] = std::ranges::minmax(content);
    const Term byte =
        least == most ? constant(1, least) : load(library_.table(name, content), 0, index);
    result = binary(Op::Or, result, shift(Op::Shl, resize(byte, bytes), 8 * plane));
  }
  result.range = Range::empty(8 * bytes);
  for (const std::uint64_t entry : entries)
    result.range = result.range.join(Range::constant(8 * bytes, entry & lowBits(8 * bytes)));
  return result;
}

Term Emitter::load(const Library::Item& table, unsigned offset, const Term& index) {
  Value* address =
      builder_.offset(table.global->at(static_cast<int>(offset)), resize(index, 2).value);
  Instruction* byte = builder_.load(builder_.integerType(8), address);
  byte->set(Flag::Private);
  charge(byte, 6, 4, &table);
  return {byte, Range::full(8)};
}

std::vector<Term> Emitter::call(const Library::Item& callee, const std::vector<Term>& arguments,
                                const std::vector<unsigned>& resultBytes) {
  const Type type = callee.global->valueType();
  std::vector<Value*> values;
  double moved = 0;
  for (const Term& argument : arguments) {
    const unsigned bytes = type.parameters()[values.size()].size();
    values.push_back(resize(argument, bytes).value);
    moved += bytes;
  }
  if (callee.global->as<Function>()->has(Trait::Runtime))
    for (const Library::Item* table : callee.needs)
      values.push_back(table->global);
  Value* packed = builder_.call(type, callee.global, values);
  charge(packed, 4 + 6 * moved + callee.cycles, 1 + 4 * moved, &callee);

  std::vector<Term> pieces;
  unsigned first = 0;
  for (const unsigned bytes : resultBytes) {
    Value* lowered = first == 0 ? packed : builder_.binaryWith(Op::LShr, packed, 8 * first);
    pieces.push_back({builder_.resize(lowered, 8 * bytes), Range::full(8 * bytes)});
    first += bytes;
  }
  return pieces;
}

void Emitter::when(const Term& condition, const std::vector<Term*>& variables,
                   const std::function<void()>& body, double chance) {
  if (const auto known = condition.range.onlyValue()) {
    if (*known != 0)
      body();
    return;
  }
  std::vector<Term> before;
  before.reserve(variables.size());
  for (const Term* variable : variables)
    before.push_back(*variable);
  Block& head = builder_.block();
  Block* arm = builder_.function().addBlock();
  Block* join = builder_.function().addBlock();
  charge(builder_.branch(condition.value, arm, join), 2.5, 2);

  continueIn(*arm);
  runs_ *= chance;
  body();
  runs_ /= chance;
  Block& tail = builder_.block();
  builder_.jump(join);

  continueIn(*join);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    Term& variable = *variables[i];
    Instruction* phi = builder_.phi(variable.value->type());
    phi->addPair(before[i].value, &head);
    phi->addPair(variable.value, &tail);
    variable = {phi, variable.range.join(before[i].range)};
  }
}

void Emitter::repeat(double trips, const std::vector<Term*>& variables,
                     const std::function<Term()>& body) {
  Block& preheader = builder_.block();
  Block* header = builder_.function().addBlock();
  builder_.jump(header);
  continueIn(*header);
  std::vector<Instruction*> phis;
  for (Term* variable : variables) {
    phis.push_back(builder_.phi(variable->value->type()));
    phis.back()->addPair(variable->value, &preheader);
    *variable = {phis.back(), Range::full(variable->range.bits())};
  }

  runs_ *= trips;
  const Term goesOn = body();
  for (std::size_t i = 0; i < variables.size(); ++i)
    phis[i]->addPair(variables[i]->value, &builder_.block());
  Block* exit = builder_.function().addBlock();
  charge(builder_.branch(goesOn.value, header, exit), 3, 2);
  runs_ /= trips;
  continueIn(*exit);
}

Term Emitter::charged(const Term& result, double cycles, double bytes) {
  charge(result.value, cycles, bytes);
  return result;
}

void Emitter::charge(const Value* value, double cycles, double bytes, const Library::Item* need) {
  if (const auto* instruction = value->as<Instruction>())
    charges_.push_back({instruction, cycles * runs_, bytes, need});
}

void emitBefore(Instruction& position, Library& library,
                const std::function<void(Emitter&)>& build) {
  Block& head = *position.block();
  Block* rest = head.splitBefore(position);
  head.terminator()->erase();
  Emitter emitter(head, position.location, library);
  build(emitter);
  emitter.builder().jump(rest);
}

} // namespace brisk
