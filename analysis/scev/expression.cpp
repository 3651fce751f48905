#include "analysis/scev/expression.h"

#include "analysis/scev/algebra.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk::scev {

bool Node::equals(long number) const {
  return isConstant() && constant == wrapUnsigned(number, bits);
}

Expr operator+(Expr a, Expr b) { return a->algebra->sum({a, b}); }
Expr operator-(Expr a, Expr b) { return a + b * -1; }
Expr operator*(Expr a, Expr b) { return a->algebra->product({a, b}); }
Expr operator+(Expr a, const mpz_class& b) { return a + a->algebra->constant(a->bits, b); }
Expr operator-(Expr a, const mpz_class& b) { return a + mpz_class(-b); }
Expr operator*(Expr a, const mpz_class& b) { return a * a->algebra->constant(a->bits, b); }

std::vector<Term> termsOf(Expr expr) {
  std::vector<Term> terms;
  for (const Expr summand : expr->kind == Kind::Sum ? expr->operands : std::vector{expr}) {
    const std::vector<Expr>& factors = summand->operands;
    if (summand->kind == Kind::Product && factors[0]->isConstant())
      terms.push_back({factors[0]->signedConstant(),
                       expr->algebra->product({factors.begin() + 1, factors.end()})});
    else if (!summand->isConstant())
      terms.push_back({1, summand});
  }
  return terms;
}

std::optional<mpz_class> constantDifference(Expr a, Expr b) {
  if (a->variablePart != b->variablePart)
    return std::nullopt;
  return wrapSigned(a->offset - b->offset, a->bits);
}

unsigned trailingZeros(Expr expr) {
  unsigned zeros = 0;
  switch (expr->kind) {
  case Kind::Constant:
    return expr->constant == 0 ? expr->bits : mpz_scan1(expr->constant.get_mpz_t(), 0);
  case Kind::Unknown:
  case Kind::Quotient: return 0;
  case Kind::Product:
    for (const Expr factor : expr->operands)
      zeros += trailingZeros(factor);
    return std::min(zeros, expr->bits);
  default:
    zeros = expr->bits;
    for (const Expr operand : expr->operands)
      zeros = std::min(zeros, trailingZeros(operand));
    return zeros;
  }
}

std::string label(const Value* value) {
  if (value->is<Undefined>())
    return "undef";
  if (value->isConstant())
    return "@" + value->name();
  return value->name().empty() ? fmt::format("%{}", value->id())
                               : fmt::format("%{}.{}", value->name(), value->id());
}

std::string label(const Loop& loop) {
  const Block* header = loop.header();
  return fmt::format("{}.{}", header->name.empty() ? "loop" : header->name, header->id());
}

namespace {

std::string joined(Expr expr, std::string_view separator) {
  std::string text;
  for (const Expr operand : expr->operands)
    text += fmt::format("{}{}", text.empty() ? "" : separator, toString(operand));
  return text;
}

std::string chainToString(Expr recurrence) {
  const Expr step = recurrence->step();
  return toString(recurrence->start()) + ",+," +
         (step->recursIn(*recurrence->loop) ? chainToString(step) : toString(step));
}

std::string castToString(std::string_view name, Expr cast) {
  return fmt::format("{}.i{}({})", name, cast->bits, toString(cast->operands[0]));
}

} // namespace

std::string toString(Expr expr) {
  if (!expr)
    return "could not compute";
  switch (expr->kind) {
  case Kind::Constant: return expr->signedConstant().get_str();
  case Kind::Unknown: return label(expr->value);
  case Kind::Truncate: return castToString("trunc", expr);
  case Kind::ZeroExtend: return castToString("zext", expr);
  case Kind::SignExtend: return castToString("sext", expr);
  case Kind::Sum: return "(" + joined(expr, " + ") + ")";
  case Kind::Product: return "(" + joined(expr, " * ") + ")";
  case Kind::Quotient: return "(" + joined(expr, " /u ") + ")";
  case Kind::Recurrence: return fmt::format("{{{}}}<{}>", chainToString(expr), label(*expr->loop));
  case Kind::UMin: return "umin(" + joined(expr, ", ") + ")";
  case Kind::UMax: return "umax(" + joined(expr, ", ") + ")";
  case Kind::SMin: return "smin(" + joined(expr, ", ") + ")";
  case Kind::SMax: return "smax(" + joined(expr, ", ") + ")";
  }
  return {};
}

} // namespace brisk::scev
