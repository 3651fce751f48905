#include "backend/symbols.h"

#include <algorithm>
#include <cctype>
#include <ranges>

namespace brisk::codegen {

SymbolId Symbols::add(Symbol symbol) {
  symbols_.push_back(std::move(symbol));
  return static_cast<SymbolId>(symbols_.size());
}

SymbolId Symbols::of(const Global& global) {
  if (globals_[&global] == SymbolId::None) {
    const bool hasSize = global.is<Variable>() && global.isDefined();
    const auto size = static_cast<unsigned>(hasSize ? global.valueType().size() : 0);
    globals_[&global] =
        add({SymbolKind::Global, labelOf(global), size, global.isZeroPage(), &global});
  }
  return globals_[&global];
}

SymbolId Symbols::library(const std::string& name) { return named({SymbolKind::Library, name}); }

SymbolId Symbols::libraryVariable(const std::string& name, SymbolKind kind) {
  return named({kind, name, 0, true});
}

SymbolId Symbols::named(Symbol symbol) {
  SymbolId& id = byName_[symbol.name];
  if (id == SymbolId::None)
    id = add(std::move(symbol));
  return id;
}

std::vector<SymbolId> Symbols::all() const {
  return std::views::iota(1UZ, symbols_.size() + 1) |
         std::views::transform([](std::size_t id) { return static_cast<SymbolId>(id); }) |
         std::ranges::to<std::vector>();
}

bool Symbols::isZeroPage(SymbolOffset location) const {
  if (location.symbol == SymbolId::None)
    return location.offset >= 0 && location.offset < 256;
  return (*this)[location.symbol].isZeroPage;
}

std::string asIdentifier(std::string_view name) {
  std::string identifier(name);
  std::ranges::replace_if(
      identifier, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; },
      '_');
  return identifier;
}

std::string labelOf(const Global& global) {
  const std::string identifier = asIdentifier(global.name());
  // A name that is not C's could collide with one that is, but never without the underscore.
  if (identifier == global.name())
    return "_" + identifier;
  // Passes name their work with dots, which become two underscores where that is unambiguous.
  std::string doubled;
  for (const char letter : global.name())
    doubled += letter == '.' ? "__" : std::string(1, letter);
  if (std::isalpha(static_cast<unsigned char>(doubled[0])) != 0 &&
      doubled == asIdentifier(doubled) && !identifier.contains("__"))
    return doubled;
  return "g" + std::to_string(global.id()) + "_" + identifier;
}

} // namespace brisk::codegen
