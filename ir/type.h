/// The IR's structural types. A `TypeGraph` uniques them, cycles included, so two handles are
/// equal exactly when their types are bisimilar. A handle follows refinements by itself.
#pragma once

#include <cstdint>
#include <span>

namespace brisk {

enum class TypeKind : std::uint8_t {
  Void,
  Label,
  Integer,
  Float,
  Pointer,
  Array,
  Struct,
  Function,
  Opaque
};

/// Every pointer takes two bytes. One into zero page promises that its high byte is zero.
enum class AddressSpace : std::uint8_t { General, ZeroPage };

/// cc65's two conventions: whether the last argument travels in registers.
enum class Convention : std::uint8_t { Fastcall, Cdecl };

struct TypeNode;

class Type {
public:
  Type() = default;
  explicit Type(TypeNode* node) : node_(node) {}
  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Type& other) const;

  [[nodiscard]] TypeKind kind() const;
  [[nodiscard]] bool isVoid() const { return kind() == TypeKind::Void; }
  [[nodiscard]] bool isInteger() const { return kind() == TypeKind::Integer; }
  [[nodiscard]] bool isFloat() const { return kind() == TypeKind::Float; }
  [[nodiscard]] bool isPointer() const { return kind() == TypeKind::Pointer; }
  [[nodiscard]] bool isArray() const { return kind() == TypeKind::Array; }
  [[nodiscard]] bool isStruct() const { return kind() == TypeKind::Struct; }
  /// Whether an SSA value can have this type.
  [[nodiscard]] bool isScalar() const { return isInteger() || isFloat() || isPointer(); }
  /// Whether the type reaches an opaque one.
  [[nodiscard]] bool isAbstract() const;
  [[nodiscard]] bool isSized() const;
  /// The same on every run. A refinement may change it.
  [[nodiscard]] std::uint32_t id() const;

  /// Of a scalar.
  [[nodiscard]] unsigned bits() const;
  /// In bytes, of a sized type. There is no padding.
  [[nodiscard]] std::uint64_t size() const;

  [[nodiscard]] Type pointee() const;
  [[nodiscard]] AddressSpace addressSpace() const;

  [[nodiscard]] Type element() const;
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] std::span<const Type> members() const;
  /// Only arrays and structs are indexed into: never a pointer.
  [[nodiscard]] bool isValidIndex(std::int64_t index) const;
  [[nodiscard]] Type typeAt(std::int64_t index) const;
  [[nodiscard]] std::int64_t offsetOf(std::int64_t index) const;

  [[nodiscard]] Type result() const;
  [[nodiscard]] std::span<const Type> parameters() const;
  [[nodiscard]] bool isVariadic() const;
  [[nodiscard]] Convention convention() const;

  /// Whether a value of this type may stand where `other` is expected. A pointee only describes
  /// what is likely there, since C lets any pointer alias any other, so all pointers agree.
  [[nodiscard]] bool agreesWith(Type other) const {
    return *this == other || (isPointer() && other.isPointer());
  }

private:
  friend class TypeGraph;
  mutable TypeNode* node_ = nullptr;
};

} // namespace brisk
