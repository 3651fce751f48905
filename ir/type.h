/// The IR's structural types. A `TypeGraph` uniques them, cycles included, so two handles are
/// equal exactly when their types are bisimilar. A handle follows refinements by itself.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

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
  bool operator==(const Type& other) const {
    return node_ == other.node_ || (*this && other && &node() == &other.node());
  }

  [[nodiscard]] TypeKind kind() const;
  [[nodiscard]] bool isVoid() const { return kind() == TypeKind::Void; }
  [[nodiscard]] bool isInteger() const { return kind() == TypeKind::Integer; }
  [[nodiscard]] bool isFloat() const { return kind() == TypeKind::Float; }
  [[nodiscard]] bool isPointer() const { return kind() == TypeKind::Pointer; }
  [[nodiscard]] bool isArray() const { return kind() == TypeKind::Array; }
  [[nodiscard]] bool isStruct() const { return kind() == TypeKind::Struct; }
  [[nodiscard]] bool isFunction() const { return kind() == TypeKind::Function; }
  [[nodiscard]] bool isOpaque() const { return kind() == TypeKind::Opaque; }
  /// Whether an SSA value can have this type.
  [[nodiscard]] bool isScalar() const { return isInteger() || isFloat() || isPointer(); }
  /// Whether the type reaches an opaque one.
  [[nodiscard]] bool isAbstract() const;
  [[nodiscard]] bool isSized() const;
  /// The same on every run. A refinement may change that of an abstract type.
  [[nodiscard]] std::uint32_t id() const;
  /// The first alias that the type was given, if any.
  [[nodiscard]] const std::string& name() const;
  /// The types that this one mentions directly. A function's result comes first.
  [[nodiscard]] std::span<const Type> parts() const;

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
  /// Whether every value of this type survives a conversion to `other` and back.
  [[nodiscard]] bool convertsLosslesslyTo(Type other) const;

  /// For the type graph's own use.
  [[nodiscard]] TypeNode& node() const;

private:
  void followRefinements() const;

  mutable TypeNode* node_ = nullptr;
};

/// All that tells a type from another with the same parts.
struct TypeHead {
  TypeKind kind;
  AddressSpace space = AddressSpace::General;
  Convention convention = Convention::Fastcall;
  bool isVariadic = false;
  std::uint64_t count = 0; ///< A scalar's bits or an array's elements.

  auto operator<=>(const TypeHead&) const = default;
};

/// Defined here only so that the queries are inline.
struct TypeNode {
  TypeNode* forward = nullptr; ///< What this node was refined to or merged into.
  TypeHead head;
  std::uint32_t id = 0;
  bool isSized = false;
  bool isKnownConcrete = false;
  std::uint64_t size = 0;
  std::vector<Type> parts;
  std::vector<std::int64_t> offsets; ///< Of a sized struct's members.
  std::string name;
};

inline TypeNode& Type::node() const {
  if (node_->forward != nullptr) [[unlikely]]
    followRefinements();
  return *node_;
}

inline TypeKind Type::kind() const { return node().head.kind; }
inline bool Type::isSized() const { return node().isSized; }
inline std::uint32_t Type::id() const { return node().id; }
inline const std::string& Type::name() const { return node().name; }
inline std::span<const Type> Type::parts() const { return node().parts; }
inline unsigned Type::bits() const { return node().head.count; }
inline std::uint64_t Type::size() const { return node().size; }
inline Type Type::pointee() const { return parts().front(); }
inline AddressSpace Type::addressSpace() const { return node().head.space; }
inline Type Type::element() const { return parts().front(); }
inline std::uint64_t Type::count() const { return node().head.count; }
inline std::span<const Type> Type::members() const { return parts(); }
inline Type Type::result() const { return parts().front(); }
inline std::span<const Type> Type::parameters() const { return parts().subspan(1); }
inline bool Type::isVariadic() const { return node().head.isVariadic; }
inline Convention Type::convention() const { return node().head.convention; }

} // namespace brisk
