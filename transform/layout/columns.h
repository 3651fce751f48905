/// The arrays that replace a region's objects: one for each byte of each band's field, or for each
/// pointer that stays whole.
#pragma once

#include "transform/layout/plan.h"

namespace brisk::layout {

/// Whether a pointer gets a plane for each byte too, which shares what it addresses.
enum class Pointers : bool { Whole, Split };

class Columns {
public:
  /// Make it once the region's pointers and initialisers have their final form.
  Columns(const Plan& plan, Pointers pointers, Module& module);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// Those that have been addressed so far. No other is ever made.
  [[nodiscard]] const std::vector<Variable*>& variables() const { return variables_; }
  /// How many bytes from the pointer on are still next to each other.
  [[nodiscard]] int extentAt(const Pointer& pointer) const;
  Value* addressOf(Builder& builder, const Pointer& pointer);

private:
  struct Column {
    int first, width; ///< Within the field.
    Variable* variable = nullptr;
  };
  struct Reference {
    Relocation relocation;
    Value* address;
  };

  void cutFields(Pointers pointers);
  void readInitialisers();
  [[nodiscard]] int keyOf(const Position& position) const;
  Variable* makeVariable(const Band& band, const Column& column);
  void initialise(Variable& variable, const Band& band, const Column& column) const;

  const Plan& plan_;
  Module& module_;
  std::map<int, Column> columns_; ///< By the phase of their first byte.
  std::vector<Variable*> variables_;
  std::vector<std::uint8_t> bytes_;     ///< The old layout's initial content.
  std::map<int, Reference> references_; ///< The bytes of it that are parts of addresses.
};

} // namespace brisk::layout
