/// Values that are known before the program runs.
#pragma once

#include "frontend/syntax/unit.h"
#include "ir/global.h"

namespace brisk::c {

/// What the linker can work out: a number, or part of a symbol's address plus a number.
struct StaticValue {
  const Symbol* base = nullptr;
  mpz_class offset;
  AddressPart part = AddressPart::Whole;
  bool isInteger = false; ///< The address was converted to an integer on the way.
  mpz_class bank; ///< What a wider integer holds above the address, as in `(long)table + 0x10000`.
};

std::optional<StaticValue> staticValue(const Expr& expression);

/// The operation that converts between two arithmetic types, of which one is floating.
Op floatConversion(CType from, CType to);
/// There is no result for a float that the integer type cannot hold.
std::optional<mpz_class> convertConstant(const mpz_class& value, CType from, CType to);
/// Whether a scalar differs from zero, if that is known.
std::optional<bool> constantTruth(const Expr& expression);

inline constexpr std::uint32_t floatSignBit = 0x80000000;

} // namespace brisk::c
