/// The module's functions and variables, made from symbols as they are first asked for.
#pragma once

#include "frontend/lower/type_lowering.h"
#include "frontend/syntax/unit.h"
#include "ir/module.h"

namespace brisk::c {

class Globals {
public:
  explicit Globals(Module& module) : types(module.context()), module_(module) {}

  /// Of a function or a static object.
  Global& operator[](const Symbol& symbol);
  /// Gives a variable its initial content, all of whose elements are static values.
  void fill(Variable& variable, const Initializer& initializer);
  /// A constant from which an automatic object can be copied.
  Variable& addTemplate(const Symbol& object, const Initializer& constants, const Function& user);
  Variable& addScratchByte(const Function& user);

  TypeLowering types;

private:
  Function& addFunction(const Symbol& symbol);
  Variable& addObject(const Symbol& symbol);
  Variable& addText(const Symbol& symbol, const StringLiteral& text);
  Type storageOf(const Symbol& object);
  std::string nameOf(const Symbol& symbol);

  Module& module_;
  std::unordered_map<const Symbol*, Global*> globals_;
  /// Read-only strings by segment and content, so that equal ones are stored once.
  std::map<std::pair<std::string, std::vector<std::uint8_t>>, Variable*> texts_;
  unsigned unnamedCount_ = 0;
};

} // namespace brisk::c
