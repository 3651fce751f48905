/// Where in the program an attribute sits.
#pragma once

#include "ir/function.h"

namespace brisk::facts {

struct Position {
  enum class Kind : std::uint8_t {
    Function,     ///< The anchor is the function.
    Result,       ///< What the anchor, a function, returns.
    Site,         ///< What the anchor, a call or another instruction, does.
    CallArgument, ///< Argument `index` of the anchor, a call.
    Value,        ///< Any value: an argument, a call's result, another instruction's.
    Object,       ///< The memory that the anchor, a global, alloca or allocating call, provides.
    Field,        ///< Part `index` of that memory.
  };

  static Position function(const Function& function) { return {Kind::Function, function}; }
  static Position result(const Function& function) { return {Kind::Result, function}; }
  static Position site(const Instruction& instruction) { return {Kind::Site, instruction}; }
  static Position callArgument(const Instruction& call, unsigned index) {
    return {Kind::CallArgument, call, index};
  }
  static Position value(const Value& value) { return {Kind::Value, value}; }
  static Position object(const Value& provider) { return {Kind::Object, provider}; }
  static Position field(const Value& provider, unsigned index) {
    return {Kind::Field, provider, index};
  }

  /// The same place, but only while it runs on behalf of `call`.
  [[nodiscard]] Position during(const Instruction* call) const {
    Position narrowed = *this;
    narrowed.context = call;
    return narrowed;
  }
  template <class T>
  [[nodiscard]] const T& as() const {
    return *anchor->as<T>();
  }
  bool operator==(const Position&) const = default;

  Kind kind;
  const Value* anchor;
  /// Keeps a value apart from an earlier one that had its host address.
  unsigned anchorId;
  unsigned index;
  const Instruction* context = nullptr;

private:
  Position(Kind kind, const Value& anchor, unsigned index = 0)
      : kind(kind), anchor(&anchor), anchorId(anchor.id()), index(index) {}
};

/// `@global` or `@function:%local`, or a constant's value.
std::string describe(const Value& value);
std::string describe(const Position& position);

} // namespace brisk::facts
