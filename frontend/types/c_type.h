/// C's own types, with their signedness, qualifiers and member names. A `CType` is a small handle
/// on a shape that a `TypeTable` owns. Derived types are not uniqued: compare with `areCompatible`.
#pragma once

#include "ir/source.h"
#include "ir/type.h"

#include <gmpxx.h>

#include <optional>
#include <set>
#include <variant>

namespace brisk::c {

inline constexpr std::uint64_t largestObject = 0xFFFF;

enum class Rank : std::uint8_t {
  Bool,
  Char,
  Short,
  Int,
  Long,
  LongLong,
  Float,
  Double,
  LongDouble
};

struct Qualifiers {
  bool isConst = false;
  bool isVolatile = false;

  bool operator==(const Qualifiers&) const = default;
  Qualifiers operator|(Qualifiers other) const {
    return {isConst || other.isConst, isVolatile || other.isVolatile};
  }
};

struct Shape;
struct Arithmetic;
struct Signature;
struct Record;

/// The default value is the type of whatever has been reported as wrong. Every check lets it pass,
/// so that one mistake gives one message.
class CType {
public:
  CType() = default;
  explicit CType(Shape* shape, Qualifiers qualifiers = {})
      : shape_(shape), qualifiers_(qualifiers) {}

  [[nodiscard]] bool isValid() const { return shape_ != nullptr; }
  [[nodiscard]] bool isVoid() const;
  [[nodiscard]] bool isArithmetic() const;
  [[nodiscard]] bool isInteger() const;
  [[nodiscard]] bool isBool() const;
  [[nodiscard]] bool isEnum() const;
  [[nodiscard]] bool isFloat() const { return isArithmetic() && !isInteger(); }
  [[nodiscard]] bool isPointer() const;
  [[nodiscard]] bool isScalar() const { return isArithmetic() || isPointer(); }
  [[nodiscard]] bool isArray() const;
  [[nodiscard]] bool isFunction() const;
  [[nodiscard]] bool isRecord() const;
  [[nodiscard]] bool isAggregate() const { return isArray() || isRecord(); }
  [[nodiscard]] bool isSigned() const;
  /// Whether it is an object type of known size.
  [[nodiscard]] bool isComplete() const;
  [[nodiscard]] bool sharesShapeWith(CType other) const { return shape_ == other.shape_; }

  /// An array has the qualifiers of its elements.
  [[nodiscard]] Qualifiers qualifiers() const { return qualifiers_; }
  /// Whether any part of such an object is volatile.
  [[nodiscard]] bool holdsVolatile() const;
  [[nodiscard]] CType with(Qualifiers more) const { return CType(shape_, qualifiers_ | more); }
  [[nodiscard]] CType unqualified() const { return CType(shape_); }

  /// Zero for an incomplete type.
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] unsigned bits() const { return size() * 8; }
  /// How many types lie inside one another here, not looking through pointers to records.
  [[nodiscard]] unsigned depth() const;
  /// How many types it takes to spell this one without typedefs.
  [[nodiscard]] std::uint64_t partCount() const;
  /// Of an integer or pointer type: the value that `value` becomes, and whether that is itself.
  [[nodiscard]] mpz_class wrap(const mpz_class& value) const;
  [[nodiscard]] bool holds(const mpz_class& value) const { return wrap(value) == value; }

  [[nodiscard]] Arithmetic& arithmetic() const;
  [[nodiscard]] CType pointee() const;
  [[nodiscard]] CType element() const;
  [[nodiscard]] std::optional<std::uint64_t> count() const;
  [[nodiscard]] const Signature& signature() const;
  [[nodiscard]] Record& record() const;

private:
  template <class T>
  [[nodiscard]] bool is() const;

  Shape* shape_ = nullptr;
  Qualifiers qualifiers_;
};

struct Void {};

/// An enum is an arithmetic type whose rank and sign are settled by its closing brace.
struct Arithmetic {
  std::string name;
  Rank rank = Rank::Int;
  bool isSigned = true;
  bool isEnum = false;
  bool isComplete = true;
  bool hasNegativeEnumerator = false;
};

struct Pointer {
  CType pointee;
};

struct Array {
  CType element;
  std::optional<std::uint64_t> count;
};

struct Signature {
  CType result;
  std::vector<CType> parameters;
  bool hasPrototype = true;
  bool isVariadic = false;
  Convention convention = Convention::Fastcall;
};

struct BitField {
  unsigned width = 0;
  unsigned shift = 0; ///< Within the byte at the member's offset.

  [[nodiscard]] unsigned byteCount() const { return (shift + width + 7) / 8; }
};

struct Member {
  std::string_view name; ///< Empty for padding bits and for an anonymous struct or union.
  CType type;
  SourceLocation where;
  std::optional<BitField> bitField;
  std::uint64_t offset = 0;
};

struct Record {
  std::string_view tag;
  bool isUnion = false;
  bool isBeingDefined = false;
  bool isComplete = false;
  bool hasConstMember = false;
  bool hasVolatileMember = false;
  bool hasFlexibleArray = false;
  std::vector<Member> members;
  std::uint64_t size = 0;
  unsigned depth = 0;
  /// Untagged records that have been found to be like it.
  std::set<const Record*> twins;

  /// The named member, after the anonymous ones that lead to it. Empty when there is none.
  [[nodiscard]] std::vector<const Member*> pathTo(std::string_view name) const;
  /// The names that `pathTo` finds.
  [[nodiscard]] std::vector<std::string_view> memberNames() const;
};

struct Shape {
  std::variant<Void, Arithmetic, Pointer, Array, Signature, Record> form;
  unsigned depth = 0;
  std::uint64_t partCount = 1;
};

/// The bytes by which a pointer moves for each element: one for `void`, zero when it is not known.
std::uint64_t strideOf(CType pointer);
/// The bytes that an extra argument of a variadic call takes, as cc65's `va_arg` counts them.
std::uint64_t variadicSizeOf(CType type);

/// The type as C writes it, such as `int (*)[3]`.
std::string spell(CType type);

} // namespace brisk::c
