#include "ir/context.h"

#include <map>
#include <unordered_map>

namespace brisk {

/// Keyed by type id. The types of constants are concrete, so their ids never change.
struct Context::Constants {
  std::map<std::pair<std::uint32_t, mpz_class>, Number> numbers;
  /// A quicker way to the numbers of up to 32 bits, with the id above the bits of the value.
  std::unordered_map<std::uint64_t, Number*> narrowNumbers;
  std::map<std::uint32_t, Undefined> undefined;
};

Context::Context() : constants_(std::make_unique<Constants>()) {}
Context::~Context() = default;

Number* Context::number(Type type, const mpz_class& value) {
  if (type.isPointer())
    type = bytePointer();
  const auto intern = [&] {
    const mpz_class wrapped = wrapUnsigned(value, type.bits());
    return &constants_->numbers.try_emplace({type.id(), wrapped}, type, wrapped).first->second;
  };
  if (type.bits() > 32 || !value.fits_slong_p())
    return intern();
  const auto bits = static_cast<std::uint32_t>(value.get_si());
  Number*& known = constants_->narrowNumbers[std::uint64_t{type.id()} << 32 | bits];
  if (known == nullptr)
    known = intern();
  return known;
}

Undefined* Context::undefined(Type type) {
  if (type.isPointer())
    type = bytePointer();
  return &constants_->undefined.try_emplace(type.id(), type).first->second;
}

} // namespace brisk
