#include "analysis/scev/expression.h"

#include "analysis/scev/algebra.h"

#include <fmt/core.h>

#include <algorithm>

namespace brisk::scev {

bool Node::equals(long number) const {
  return isConstant() && (number == 0 ? constant == 0 : constant == wrapUnsigned(number, bits));
}

Expr operator+(Expr a, Expr b) { return a->algebra->add(a, b); }
Expr operator-(Expr a, Expr b) { return a + b * -1; }
Expr operator*(Expr a, Expr b) { return a->algebra->multiply(a, b); }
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

namespace {

std::string joined(Expr expr, std::string_view separator, const LocalNames& names) {
  std::string text;
  for (const Expr operand : expr->operands)
    text += fmt::format("{}{}", text.empty() ? "" : separator, toString(operand, names));
  return text;
}

std::string chainToString(Expr recurrence, const LocalNames& names) {
  const Expr step = recurrence->step();
  return toString(recurrence->start(), names) + ",+," +
         (step->recursIn(*recurrence->loop) ? chainToString(step, names) : toString(step, names));
}

std::string castToString(std::string_view name, Expr cast, const LocalNames& names) {
  return fmt::format("{}.i{}({})", name, cast->bits, toString(cast->operands[0], names));
}

} // namespace

std::string toString(Expr expr, const LocalNames& names) {
  if (!expr)
    return "could not compute";
  switch (expr->kind) {
  case Kind::Constant: return expr->signedConstant().get_str();
  case Kind::Unknown: return names(expr->value);
  case Kind::Truncate: return castToString("trunc", expr, names);
  case Kind::ZeroExtend: return castToString("zext", expr, names);
  case Kind::SignExtend: return castToString("sext", expr, names);
  case Kind::Sum: return "(" + joined(expr, " + ", names) + ")";
  case Kind::Product: return "(" + joined(expr, " * ", names) + ")";
  case Kind::Quotient: return "(" + joined(expr, " /u ", names) + ")";
  case Kind::Recurrence:
    return fmt::format("{{{}}}<{}>", chainToString(expr, names), names(expr->loop->header()));
  case Kind::UMin: return "umin(" + joined(expr, ", ", names) + ")";
  case Kind::UMax: return "umax(" + joined(expr, ", ", names) + ")";
  case Kind::SMin: return "smin(" + joined(expr, ", ", names) + ")";
  case Kind::SMax: return "smax(" + joined(expr, ", ", names) + ")";
  }
  return {};
}

} // namespace brisk::scev
