/// What ld65 tells of a linked program: which function and which source line each address is in.
#pragma once

#include <compare>
#include <string>
#include <vector>

namespace brisk {

struct AddressRange {
  unsigned first = 0, size = 0;

  [[nodiscard]] unsigned end() const { return first + size; }
  auto operator<=>(const AddressRange&) const = default;
};

struct DebugInfo {
  struct Symbol {
    AddressRange addresses;
    std::string name;
  };
  struct Line {
    AddressRange addresses;
    std::string file;
    unsigned number = 0;
  };

  /// The outermost scopes, and elsewhere the stretches from one label to the next. In order of
  /// address, without overlaps.
  std::vector<Symbol> symbols;
  /// In order of address. A line has one entry for each run of code that came from it.
  std::vector<Line> sourceLines, assemblyLines;
};

/// From the texts that `ld65 --dbgfile` and `ld65 -Ln` write. Only the second names library code.
DebugInfo parseDebugInfo(std::string_view debugFile, std::string_view labelFile);

} // namespace brisk
