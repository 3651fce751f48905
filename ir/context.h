/// What the modules of one compilation share: source text, types and constants.
#pragma once

#include "ir/constant.h"
#include "ir/source.h"
#include "ir/type_graph.h"

#include <memory>

namespace brisk {

class Context {
public:
  Context();
  ~Context();

  Sources sources;
  TypeGraph types;

  /// Wraps `value` to the type. All fixed addresses have the type `i8*`.
  Number* number(Type type, const mpz_class& value);
  Number* integer(unsigned bits, const mpz_class& value) {
    return number(types.integer(bits), value);
  }
  Number* boolean(bool value) { return integer(1, value ? 1 : 0); }
  Undefined* undefined(Type type);
  Type bytePointer() { return types.pointer(types.integer(8)); }

private:
  struct Constants;
  std::unique_ptr<Constants> constants_;
};

} // namespace brisk
