/// Addresses before they have numbers: everything that generated code can name.
#pragma once

#include "ir/function.h"
#include "ir/graph.h"

#include <deque>
#include <map>
#include <optional>
#include <string>

namespace brisk::codegen {

inline constexpr unsigned pageSize = 256;

/// `Here` is the address of the instruction that names it.
enum class SymbolId : std::uint32_t { None, Here };

/// A symbol plus an offset. With no symbol, a fixed address.
struct SymbolOffset {
  SymbolId symbol = SymbolId::None;
  int offset = 0;

  auto operator<=>(const SymbolOffset&) const = default;
  SymbolOffset operator+(int bytes) const { return {symbol, offset + bytes}; }
};

enum class SymbolKind : std::uint8_t {
  Global,   ///< A variable or function of the IR.
  Library,  ///< Part of cc65's runtime.
  Label,    ///< Code or a table that the back end writes.
  Home,     ///< Holds the values of one web.
  Object,   ///< A local whose address is taken.
  Transfer, ///< Carries arguments or results. Any call may overwrite it.
  /// Inline assembly, which takes the place of a `jsr` to it. The name is its text, and the size
  /// is an upper bound.
  Assembly,
};

struct Symbol {
  SymbolKind kind;
  std::string name;
  unsigned size = 0; ///< Zero when unknown.
  /// Sure to be in zero page. Memory placement puts many more there.
  bool isZeroPage = false;
  const Global* global = nullptr;
  unsigned frame = noNode;            ///< The index of the frame that it is a slot of.
  bool isPointerVariable = false;     ///< Accesses may go through it.
  std::optional<unsigned> pageOffset; ///< From the start of the paged block, for an array there.

  bool operator==(const Symbol&) const = default;
};

class Symbols {
public:
  SymbolId add(Symbol symbol);
  /// Adds it unless this has added one of the same name.
  SymbolId named(Symbol symbol);
  SymbolId of(const Global& global);
  /// One of cc65's runtime routines.
  SymbolId library(const std::string& name);
  /// One of cc65's runtime variables in zero page.
  SymbolId libraryVariable(const std::string& name, SymbolKind kind = SymbolKind::Library);

  Symbol& operator[](SymbolId id) { return symbols_[static_cast<std::size_t>(id) - 1]; }
  const Symbol& operator[](SymbolId id) const { return symbols_[static_cast<std::size_t>(id) - 1]; }
  [[nodiscard]] std::vector<SymbolId> all() const;

  [[nodiscard]] bool is(SymbolOffset location, SymbolKind kind) const {
    return location.symbol != SymbolId::None && (*this)[location.symbol].kind == kind;
  }
  [[nodiscard]] bool isZeroPage(SymbolOffset location) const;

private:
  std::deque<Symbol> symbols_{{SymbolKind::Label, "*"}};
  SideTable<Global, SymbolId> globals_{SymbolId::None};
  std::map<std::string, SymbolId> byName_;
};

/// The label of a global, with cc65's leading underscore where foreign code can see it.
std::string labelOf(const Global& global);
/// Whether it starts out all zero and may change, and so belongs in BSS.
inline bool isBlank(const Variable& variable) {
  return variable.bytes().empty() && variable.relocations().empty() && !variable.isReadOnly();
}
inline std::string segmentOf(const Function& function) {
  return function.segment.empty() ? "CODE" : function.segment;
}
/// Where a guarded function starts once its guard has been passed.
inline std::string bodyLabelOf(const Global& function) { return "body" + labelOf(function); }
/// A C name or a hint with everything but letters and digits turned into underscores.
std::string asIdentifier(std::string_view name);

} // namespace brisk::codegen
