#include "ir/constant.h"

#include "ir/global.h"

namespace brisk {

mpz_class wrapUnsigned(const mpz_class& value, unsigned bits) {
  mpz_class wrapped;
  mpz_fdiv_r_2exp(wrapped.get_mpz_t(), value.get_mpz_t(), bits);
  return wrapped;
}

mpz_class wrapSigned(const mpz_class& value, unsigned bits) {
  // Rounding the quotient up leaves a negative remainder.
  const bool isNegative = mpz_tstbit(value.get_mpz_t(), bits - 1) != 0;
  mpz_class wrapped;
  (isNegative ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(wrapped.get_mpz_t(), value.get_mpz_t(), bits);
  return wrapped;
}

Address::Address(Global& base, int offset)
    : User(ValueKind::Address, base.type()), offset_(offset) {
  addOperand(&base);
}

Global* Address::base() const { return operand(0)->as<Global>(); }

std::optional<GlobalOffset> asGlobalOffset(const Value* value) {
  if (const auto* address = value->as<Address>())
    return GlobalOffset{address->base(), address->offset()};
  if (const auto* global = value->as<Global>())
    return GlobalOffset{const_cast<Global*>(global), 0};
  return std::nullopt;
}

} // namespace brisk
