/// Constants are uniqued, so equal constants of equal type are the same `Value`.
#pragma once

#include "ir/value.h"

#include <gmpxx.h>

#include <algorithm>
#include <optional>

namespace brisk {

/// `value` modulo 2^bits, read as unsigned or as two's complement.
mpz_class wrapUnsigned(const mpz_class& value, unsigned bits);
mpz_class wrapSigned(const mpz_class& value, unsigned bits);

/// A bit pattern: an integer, a float, or a pointer to a fixed address (null is address 0).
class Number : public Value {
public:
  static bool accepts(ValueKind kind) { return kind == ValueKind::Number; }
  Number(Type type, mpz_class value) : Value(ValueKind::Number, type), value_(std::move(value)) {}

  /// Read as unsigned.
  [[nodiscard]] const mpz_class& value() const { return value_; }
  [[nodiscard]] mpz_class signedValue() const { return wrapSigned(value_, type().bits()); }
  /// Exact for types of up to 64 bits.
  [[nodiscard]] std::uint64_t toUnsigned() const { return value_.get_ui(); }
  [[nodiscard]] std::int64_t toSigned() const {
    const unsigned spare = 64 - std::min(type().bits(), 64U);
    return static_cast<std::int64_t>(toUnsigned() << spare) >> spare;
  }
  [[nodiscard]] bool isZero() const { return value_ == 0; }
  [[nodiscard]] bool isOne() const { return value_ == 1; }
  [[nodiscard]] bool isAllOnes() const { return mpz_popcount(value_.get_mpz_t()) == type().bits(); }

private:
  mpz_class value_;
};

/// The content of a variable that was never assigned. Each use may see any bit pattern.
class Undefined : public Value {
public:
  static bool accepts(ValueKind kind) { return kind == ValueKind::Undefined; }
  explicit Undefined(Type type) : Value(ValueKind::Undefined, type) {}
};

class Global;

/// The address of a global plus a non-zero offset in bytes. `Global::at` makes them.
class Address : public User {
public:
  static bool accepts(ValueKind kind) { return kind == ValueKind::Address; }
  Address(Global& base, int offset);

  [[nodiscard]] Global* base() const;
  [[nodiscard]] int offset() const { return offset_; }

private:
  int offset_;
};

struct GlobalOffset {
  Global* global;
  int offset;
};

/// Takes apart a global or an `Address`.
std::optional<GlobalOffset> asGlobalOffset(const Value* value);

} // namespace brisk
