#include "frontend/check/debian_differences.h"

namespace brisk::c {

namespace {

/// Debian's cc65 promotes `unsigned char` to `unsigned`, and that type spreads through arithmetic.
/// The sign matters only where the value may be negative, so both are worked out together.
struct Promotion {
  bool isUnsignedInDebian = false;
  bool mayBeNegative = true;
};

/// Each operator of a chain asks again, so the look must be short.
constexpr unsigned promotionLevels = 8;

Promotion promotionOf(const Expr& value, unsigned levels = promotionLevels) {
  if (const mpz_class* constant = value.integerValue())
    return {false, *constant < 0};
  if (!value.type.isSigned() || value.type.size() != 2)
    return {false, value.type.isSigned()};
  if (const auto* conversion = value.as<Conversion>()) {
    const CType from = conversion->operand->type;
    const bool isByte = from.isInteger() && !from.isSigned() && from.size() == 1;
    return {isByte && !conversion->isExplicit, !isByte};
  }
  const auto* binary = value.as<Binary>();
  if (binary == nullptr || levels == 0)
    return {false, value.as<Not>() == nullptr && value.as<Logical>() == nullptr};
  if (classOf(binary->op) != OpClass::Arithmetic && classOf(binary->op) != OpClass::Shift)
    return {false, binary->op == Op::PtrDiff};
  const Promotion left = promotionOf(*binary->left, levels - 1);
  const Promotion right = promotionOf(*binary->right, levels - 1);
  return {left.isUnsignedInDebian || right.isUnsignedInDebian,
          binary->op == Op::And
              ? left.mayBeNegative && right.mayBeNegative
              : left.mayBeNegative || right.mayBeNegative || binary->op == Op::Sub};
}

void checkPromotion(Checker& c, std::initializer_list<const Expr*> operands, const Mark& where) {
  if (!c.standsInForDebian())
    return;
  Promotion all{false, false};
  for (const Expr* operand : operands) {
    const Promotion one = promotionOf(*operand);
    all = {all.isUnsignedInDebian || one.isUnsignedInDebian,
           all.mayBeNegative || one.mayBeNegative};
  }
  if (all.isUnsignedInDebian && all.mayBeNegative)
    c.warn("cc65-promotion", where,
           "this is signed, as in ISO C, but the installed cc65 promotes 'unsigned char' to "
           "'unsigned'; a cast such as '(unsigned)(a - b)' keeps its result for negative values");
}

} // namespace

void checkSignedness(Checker& c, const Binary& operation, const Mark& where) {
  const Op op = operation.op;
  if (isSignedComparison(op) || op == Op::SDiv || op == Op::SRem || op == Op::AShr)
    checkPromotion(c, {operation.left, operation.right}, where);
}

void checkWidening(Checker& c, const Expr& value, CType to) {
  if (to.isInteger() && to.size() > value.type.size())
    checkPromotion(c, {&value}, value.where);
}

void checkRemapping(Checker& c, char character, SourceLocation where) {
  const auto isRemapped = [&](const StringLiteral* text) {
    return text->source.contains(character);
  };
  if (c.standsInForDebian() && std::erase_if(c.pooledStrings, isRemapped) != 0)
    c.warn("cc65-charmap", where,
           "the installed cc65 would apply this to strings earlier in the file too; move it above "
           "them to keep that");
}

} // namespace brisk::c
