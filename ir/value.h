/// SSA values and their use lists. Setting an operand keeps both ends in step, in constant time.
#pragma once

#include "ir/small_vector.h"
#include "ir/type.h"

#include <cassert>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace brisk {

class User;

/// The kinds up to `Function` are constants.
enum class ValueKind : std::uint8_t {
  Number,
  Undefined,
  Address,
  Variable,
  Function,
  Argument,
  Instruction
};

struct Use {
  User* user;
  unsigned index; ///< Which of the user's operands.
};

/// What the whole program proves about an integer, and its function alone could not: it equals,
/// modulo its width, some number from `min` to `max`, and the bits of `zeros` are clear.
struct Bounds {
  std::int64_t min, max;
  std::uint64_t zeros = 0;

  bool operator==(const Bounds&) const = default;
};

class Value {
public:
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;

  [[nodiscard]] ValueKind kind() const { return kind_; }
  [[nodiscard]] Type type() const { return type_; }
  void setType(Type type);
  [[nodiscard]] bool isConstant() const { return kind_ <= ValueKind::Function; }
  /// Arguments and instructions are numbered densely within their function, globals within
  /// their module. Order by this, never by host address.
  [[nodiscard]] unsigned id() const { return id_; }

  /// The name in the source, if any. Only the names of globals are unique.
  [[nodiscard]] const std::string& name() const;
  void setName(std::string name);

  /// Only of an argument, a load or a call. Whoever changes what the value means clears it.
  [[nodiscard]] std::optional<Bounds> bounds() const {
    return bounds_ ? std::optional(*bounds_) : std::nullopt;
  }
  void setBounds(std::optional<Bounds> bounds);

  /// Changing an operand invalidates this view. Numbers and `undef` do not record their uses.
  [[nodiscard]] std::span<const Use> uses() const { return uses_; }
  [[nodiscard]] bool isUnused() const { return uses_.empty(); }
  [[nodiscard]] bool hasOneUse() const { return uses_.size() == 1; }
  void replaceAllUsesWith(Value* replacement);

  template <class T>
  [[nodiscard]] bool is() const {
    return T::accepts(kind_);
  }
  /// Null when the value is of another class.
  template <class T>
  [[nodiscard]] T* as() {
    return is<T>() ? static_cast<T*>(this) : nullptr;
  }
  template <class T>
  [[nodiscard]] const T* as() const {
    return is<T>() ? static_cast<const T*>(this) : nullptr;
  }

protected:
  Value(ValueKind kind, Type type) : kind_(kind), type_(type) {}
  ~Value() = default;

  /// Advances the revision of each function that can see this value.
  void noteEdit() const;

private:
  friend class User;
  friend class Function;
  friend class Module;

  ValueKind kind_;
  unsigned id_ = 0;
  Type type_;
  SmallVector<Use, 1> uses_;
  // Few values have these, and the size of an instruction sets the speed of every walk.
  std::unique_ptr<std::string> name_;
  std::unique_ptr<Bounds> bounds_;
};

/// A value with operands. Its owner drops them before destroying it.
class User : public Value {
public:
  [[nodiscard]] std::span<Value* const> operands() const { return operands_; }
  [[nodiscard]] Value* operand(std::size_t index) const { return operands_[index]; }
  [[nodiscard]] unsigned operandCount() const { return operands_.size(); }
  void setOperand(unsigned index, Value* value);
  void addOperand(Value* value);
  /// Later operands move down.
  void removeOperand(unsigned index);
  void dropOperands();

protected:
  using Value::Value;
  ~User() = default;

private:
  void link(unsigned index);
  void unlink(unsigned index);

  SmallVector<unsigned, 4> useSlots_; ///< Where each operand's use list mentions this user.
  SmallVector<Value*, 3> operands_;
};

/// Facts about the values or blocks of one function, or the globals of one module, by id.
template <class Key, class T>
class SideTable {
  static_assert(!std::is_same_v<T, bool>, "std::vector<bool> gives no references: use char");

public:
  explicit SideTable(T absent = {}) : absent_(std::move(absent)) {}
  /// The table grows on demand, which invalidates earlier references.
  T& operator[](const Key* key) {
    if (key->id() >= items_.size())
      items_.resize(key->id() + 1, absent_);
    return items_[key->id()];
  }
  const T& operator[](const Key* key) const {
    return key->id() < items_.size() ? items_[key->id()] : absent_;
  }

private:
  std::vector<T> items_;
  T absent_;
};

} // namespace brisk
