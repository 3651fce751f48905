/// The arrays that replace a region's objects: one for each part of each band's field.
#pragma once

#include "transform/layout/plan.h"

namespace brisk::layout {

/// How finely fields are cut.
enum class Grain : std::uint8_t { Fields, BytesAndPointers, Bytes };

class Columns {
public:
  /// Make it once the region's pointers and initialisers have their final form.
  Columns(const Plan& plan, Grain grain, Module& module);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// Those that have been addressed so far. No other is ever made.
  [[nodiscard]] const std::vector<Variable*>& variables() const { return variables_; }
  /// How many bytes from the pointer on are still next to each other.
  [[nodiscard]] int extentAt(const Pointer& pointer) const;
  [[nodiscard]] bool holdsPointerAt(const Pointer& pointer) const;
  Value* addressOf(Builder& builder, const Pointer& pointer);

private:
  struct Column {
    int first, width; ///< Within the field.
    bool isPointer = false;
    Variable* variable = nullptr;
  };
  struct Reference {
    Relocation relocation;
    Value* address;
  };

  void cutFields(Grain grain);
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
