#include "analysis/scev/algebra.h"

#include "ir/fold.h"

#include <algorithm>
#include <map>

namespace brisk::scev {

namespace {

constexpr unsigned hugeSize = 1U << 20;

/// The operands, with those of the same kind replaced by their own.
std::vector<Expr> flattened(Kind kind, const std::vector<Expr>& operands) {
  std::vector<Expr> flat;
  for (const Expr operand : operands) {
    if (operand->kind == kind)
      flat.append_range(operand->operands);
    else
      flat.push_back(operand);
  }
  return flat;
}

/// `make` may itself add to the table.
Expr remembered(std::unordered_map<std::uint64_t, Expr>& table, std::uint32_t high,
                std::uint32_t low, auto make) {
  Expr& known = table[std::uint64_t{high} << 32 | low];
  if (!known)
    known = make();
  return known;
}

} // namespace

Op orderOf(Kind extreme) {
  switch (extreme) {
  case Kind::UMin: return Op::ULt;
  case Kind::UMax: return Op::UGt;
  case Kind::SMin: return Op::SLt;
  default: return Op::SGt;
  }
}

mpz_class inverseOf(const mpz_class& odd, unsigned bits) {
  const mpz_class modulus = mpz_class(1) << bits;
  mpz_class inverse;
  mpz_invert(inverse.get_mpz_t(), odd.get_mpz_t(), modulus.get_mpz_t());
  return inverse;
}

std::size_t Algebra::ByContent::operator()(const Node* node) const {
  std::size_t hash = node->value != nullptr ? node->value->id() : node->constant.get_ui();
  if (node->loop != nullptr)
    hash = node->loop->header()->id();
  for (const Expr operand : node->operands)
    hash = hash * 8191 + operand->id;
  return (hash * 127 + node->bits) * 31 + static_cast<std::size_t>(node->kind);
}

bool Algebra::ByContent::operator()(const Node* a, const Node* b) const {
  return a->kind == b->kind && a->bits == b->bits && a->value == b->value && a->loop == b->loop &&
         a->constant == b->constant && a->operands == b->operands;
}

Expr Algebra::intern(Node node) {
  if (const auto found = unique_.find(&node); found != unique_.end())
    return Expr(*found);
  node.algebra = this;
  node.id = nodes_.size();
  for (const Expr operand : node.operands) {
    node.size = std::min(node.size + operand->size, hugeSize);
    node.home = later(node.home, operand->home);
    node.hasPointer = node.hasPointer || operand->hasPointer;
  }
  Node& stored = nodes_.emplace_back(std::move(node));
  unique_.insert(&stored);
  splitOffset(stored);
  return Expr(&stored);
}

void Algebra::splitOffset(Node& node) {
  node.variablePart = Expr(&node);
  if (node.isConstant() && node.constant != 0) {
    node.offset = node.constant;
    node.variablePart = constant(node.bits, 0);
  } else if (node.kind == Kind::Recurrence && node.start()->offset != 0) {
    node.offset = node.start()->offset;
    node.variablePart = recurrence(node.start()->variablePart, node.step(), *node.loop);
  } else if (node.kind == Kind::Sum) {
    std::vector<Expr> parts;
    for (const Expr summand : node.operands) {
      node.offset += summand->offset;
      if (!summand->isConstant())
        parts.push_back(summand->variablePart);
    }
    if (node.offset != 0)
      node.variablePart = combine(Kind::Sum, node.bits, std::move(parts));
  }
}

/// Puts folded operands in their canonical order.
Expr Algebra::combine(Kind kind, unsigned bits, std::vector<Expr> operands) {
  if (operands.empty())
    return constant(bits, kind == Kind::Product ? 1 : 0);
  if (operands.size() == 1)
    return operands[0];
  std::ranges::sort(operands, {},
                    [](Expr operand) { return std::pair(operand->kind, operand->id); });
  return intern({kind, bits, std::move(operands)});
}

const Block* Algebra::later(const Block* a, const Block* b) const {
  return a == nullptr || (b != nullptr && dominators_->dominates(a, b)) ? b : a;
}

const Loop* Algebra::latestLoop(const std::vector<Expr>& operands) const {
  const Loop* latest = nullptr;
  for (const Expr operand : operands)
    if (operand->loop != nullptr &&
        (latest == nullptr || dominators_->dominates(latest->header(), operand->loop->header())))
      latest = operand->loop;
  return latest;
}

bool Algebra::isInvariant(Expr expr, const Loop& loop) const {
  return expr->home == nullptr ||
         (expr->home != loop.header() && dominators_->dominates(expr->home, loop.header()));
}

Expr Algebra::constant(unsigned bits, const mpz_class& value) {
  const auto make = [&] { return intern({Kind::Constant, bits, {}, wrapUnsigned(value, bits)}); };
  if (bits > 32 || !value.fits_slong_p())
    return make();
  return remembered(constants_, bits, value.get_si(), make);
}

Expr Algebra::add(Expr a, Expr b) {
  return remembered(sums_, a->id, b->id, [&] { return sum({a, b}); });
}

Expr Algebra::multiply(Expr a, Expr b) {
  return remembered(products_, a->id, b->id, [&] { return product({a, b}); });
}

Expr Algebra::leaf(Value* value) {
  if (const auto* number = value->as<Number>())
    return constant(value->type().bits(), number->value());
  if (const auto* address = value->as<Address>())
    return leaf(address->base()) + address->offset();
  Node node{Kind::Unknown, value->type().bits(), {}, {}, value};
  node.hasPointer = value->type().isPointer();
  if (const auto* instruction = value->as<Instruction>())
    node.home = instruction->block();
  return intern(std::move(node));
}

Expr Algebra::recurrence(Expr start, Expr step, const Loop& loop) {
  if (step->equals(0))
    return start;
  Node node{Kind::Recurrence, start->bits, {start, step}, {}, nullptr, &loop};
  node.home = loop.header();
  return intern(std::move(node));
}

std::vector<Expr> Algebra::gatherTerms(const std::vector<Expr>& summands) {
  const unsigned bits = summands[0]->bits;
  mpz_class total;
  std::map<Expr, mpz_class> coefficients;
  for (const Expr summand : flattened(Kind::Sum, summands)) {
    total += summand->constant;
    for (const Term& term : termsOf(summand))
      coefficients[term.factor] += term.coefficient;
  }
  std::vector<Expr> gathered{constant(bits, total)};
  for (const auto& [factor, coefficient] : coefficients)
    gathered.push_back(coefficient == 1 ? factor : factor * coefficient);
  std::erase_if(gathered, [](Expr summand) { return summand->equals(0); });
  return gathered;
}

/// Merges the loop's recurrences and invariants into one summand, which comes last.
std::vector<Expr> Algebra::sumRecurrences(const std::vector<Expr>& summands, const Loop& loop) {
  std::vector<Expr> starts;
  std::vector<Expr> steps;
  std::vector<Expr> rest;
  for (const Expr summand : summands) {
    if (summand->recursIn(loop)) {
      starts.push_back(summand->start());
      steps.push_back(summand->step());
    } else {
      (isInvariant(summand, loop) ? starts : rest).push_back(summand);
    }
  }
  rest.push_back(recurrence(sum(starts), sum(steps), loop));
  return rest;
}

Expr Algebra::sum(const std::vector<Expr>& summands) {
  if (summands.size() == 1)
    return summands[0];
  const unsigned bits = summands[0]->bits;
  std::vector<Expr> terms = gatherTerms(summands);
  if (const Loop* loop = latestLoop(terms); loop != nullptr && terms.size() > 1) {
    terms = sumRecurrences(terms, *loop);
    if (!terms.back()->recursIn(*loop))
      return sum(terms);
  }
  return combine(Kind::Sum, bits, std::move(terms));
}

/// The factor is an invariant or a recurrence of the same loop.
Expr Algebra::multiplyRecurrence(Expr recurring, Expr factor) {
  const Loop& loop = *recurring->loop;
  if (!factor->recursIn(loop))
    return recurrence(recurring->start() * factor, recurring->step() * factor, loop);
  const Expr step = recurring * factor->step() + recurring->step() * (factor + factor->step());
  return recurrence(recurring->start() * factor->start(), step, loop);
}

Expr Algebra::product(const std::vector<Expr>& factors) {
  if (factors.size() == 1)
    return factors[0];
  const unsigned bits = factors[0]->bits;
  mpz_class scale = 1;
  std::vector<Expr> rest;
  for (const Expr factor : flattened(Kind::Product, factors)) {
    if (factor->isConstant())
      scale = wrapUnsigned(scale * factor->constant, bits);
    else
      rest.push_back(factor);
  }
  if (scale == 0 || rest.empty())
    return constant(bits, scale);
  if (scale != 1 && rest.size() == 1 && rest[0]->kind == Kind::Sum) {
    std::vector<Expr> summands = rest[0]->operands;
    for (Expr& summand : summands)
      summand = summand * scale;
    return sum(summands);
  }
  if (scale != 1)
    rest.push_back(constant(bits, scale));

  if (const Loop* loop = latestLoop(rest)) {
    const auto recurs = [&](Expr factor) { return factor->recursIn(*loop); };
    std::iter_swap(rest.begin(), std::ranges::find_if(rest, recurs));
    const auto foldable = std::find_if(rest.begin() + 1, rest.end(), [&](Expr factor) {
      return recurs(factor) || isInvariant(factor, *loop);
    });
    if (foldable != rest.end()) {
      rest[0] = multiplyRecurrence(rest[0], *foldable);
      rest.erase(foldable);
      return product(rest);
    }
  }
  return combine(Kind::Product, bits, std::move(rest));
}

Expr Algebra::quotient(Expr dividend, Expr divisor) {
  if (divisor->equals(1))
    return dividend;
  if (dividend->isConstant() && divisor->isConstant() && !divisor->equals(0))
    return constant(dividend->bits, dividend->constant / divisor->constant);
  return intern({Kind::Quotient, dividend->bits, {dividend, divisor}});
}

Expr Algebra::extreme(Kind kind, Expr a, Expr b) {
  if (a == b)
    return a;
  if (a->isConstant() && b->isConstant())
    return evaluateBinary(orderOf(kind), a->bits, a->constant, b->constant) == 1 ? a : b;
  return combine(kind, a->bits, {a, b});
}

Expr Algebra::truncate(Expr expr, unsigned bits) {
  std::vector<Expr> narrow;
  std::vector<Expr> pointers;
  switch (expr->kind) {
  case Kind::Truncate:
  case Kind::ZeroExtend:
  case Kind::SignExtend: return resize(expr->operands[0], bits, expr->kind == Kind::SignExtend);
  case Kind::Recurrence:
    return recurrence(resize(expr->start(), bits), resize(expr->step(), bits), *expr->loop);
  case Kind::Product:
    if (expr->hasPointer)
      break;
    for (const Expr factor : expr->operands)
      narrow.push_back(resize(factor, bits));
    return product(narrow);
  case Kind::Sum:
    // Pointers stay together, because only their differences can be computed as integers.
    for (const Expr summand : expr->operands) {
      if (summand->hasPointer && summand->loop == nullptr)
        pointers.push_back(summand);
      else
        narrow.push_back(resize(summand, bits));
    }
    if (narrow.empty())
      break;
    if (!pointers.empty())
      narrow.push_back(resize(sum(pointers), bits));
    return sum(narrow);
  default: break;
  }
  return intern({Kind::Truncate, bits, {expr}});
}

Expr Algebra::resize(Expr expr, unsigned bits, bool isSigned) {
  if (bits == expr->bits)
    return expr;
  if (expr->isConstant())
    return constant(bits, isSigned ? expr->signedConstant() : expr->constant);
  if (bits < expr->bits)
    return truncate(expr, bits);
  if (expr->kind == Kind::ZeroExtend || (expr->kind == Kind::SignExtend && isSigned))
    return intern({expr->kind, bits, expr->operands});
  return intern({isSigned ? Kind::SignExtend : Kind::ZeroExtend, bits, {expr}});
}

/// Division by the odd part of `bottom!` is a multiplication, but division by its power of two
/// needs as many more bits of the product. The first few coefficients can do without them.
Expr Algebra::binomial(Expr top, unsigned bottom, unsigned bits) {
  const Expr narrow = resize(top, bits);
  if (bottom == 1)
    return narrow;
  if (bottom == 2) {
    const Expr half = resize(quotient(top, constant(top->bits, 2)), bits);
    return half * ((narrow - half) * 2 - 1);
  }
  if (bottom % 2 != 0)
    return product({binomial(top, bottom - 1, bits), narrow - (bottom - 1),
                    constant(bits, inverseOf(bottom, bits))});

  const mpz_class factorial = mpz_class::factorial(bottom);
  const unsigned twos = mpz_scan1(factorial.get_mpz_t(), 0);
  const unsigned wide = bits + (twos + 7) / 8 * 8;
  std::vector<Expr> factors;
  factors.reserve(bottom);
  for (unsigned index = 0; index < bottom; ++index)
    factors.push_back(resize(top, wide) - index);
  const Expr halved = quotient(product(factors), constant(wide, mpz_class(1) << twos));
  return resize(halved, bits) * inverseOf(factorial >> twos, bits);
}

Expr Algebra::atIteration(Expr recurrence, Expr iteration) {
  const Loop& loop = *recurrence->loop;
  Expr total = recurrence->start();
  unsigned degree = 0;
  for (Expr rest = recurrence; rest->recursIn(loop);) {
    rest = rest->step();
    const Expr coefficient = rest->recursIn(loop) ? rest->start() : rest;
    total = total + coefficient * binomial(iteration, ++degree, total->bits);
  }
  return total;
}

} // namespace brisk::scev
