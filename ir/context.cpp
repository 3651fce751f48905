#include "ir/context.h"

#include <map>

namespace brisk {

/// Keyed by type id. The types of constants are concrete, so their ids never change.
struct Context::Constants {
  std::map<std::pair<std::uint32_t, mpz_class>, Number> numbers;
  std::map<std::uint32_t, Undefined> undefined;
};

Context::Context() : constants_(std::make_unique<Constants>()) {}
Context::~Context() = default;

Number* Context::number(Type type, const mpz_class& value) {
  if (type.isPointer())
    type = bytePointer();
  const mpz_class wrapped = wrapUnsigned(value, type.bits());
  return &constants_->numbers.try_emplace({type.id(), wrapped}, type, wrapped).first->second;
}

Undefined* Context::undefined(Type type) {
  if (type.isPointer())
    type = bytePointer();
  return &constants_->undefined.try_emplace(type.id(), type).first->second;
}

} // namespace brisk
