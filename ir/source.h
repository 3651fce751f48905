/// Source text and places in it. Locations are small values that outlive the front end:
/// instructions carry them so that remarks and assembly comments can quote the user's lines.
#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace brisk {

enum class FileId : std::uint32_t { None };
enum class ExpansionId : std::uint32_t { None };

struct SourceLocation {
  FileId file = FileId::None;
  std::uint32_t line = 0;   ///< From 1.
  std::uint16_t column = 0; ///< From 1, in bytes.
  std::uint16_t length = 0; ///< Bytes to underline.
  /// For text that a macro produced, the place is the macro's use and this leads to its body.
  ExpansionId expansion = ExpansionId::None;

  [[nodiscard]] bool isKnown() const { return file != FileId::None; }
  [[nodiscard]] bool sharesLineWith(SourceLocation other) const {
    return file == other.file && line == other.line;
  }
  auto operator<=>(const SourceLocation&) const = default;
};

/// From the start of `first` to the end of `last`, where they share a line; else `first`.
SourceLocation spanning(SourceLocation first, SourceLocation last);

/// Begins the name of each file that is built into the compiler.
inline constexpr std::string_view builtInFolder = "<brisk65>/";

struct MacroExpansion {
  std::string macro;
  SourceLocation spelling; ///< In the macro's body. Its own `expansion` continues the chain.
};

/// Owns the text of every file read. References and views stay valid as files are added.
class Sources {
public:
  FileId add(std::string name, std::string text, SourceLocation includedFrom = {});
  ExpansionId addExpansion(MacroExpansion expansion);

  [[nodiscard]] const std::string& name(FileId file) const { return at(file).name; }
  [[nodiscard]] const std::string& text(FileId file) const { return at(file).text; }
  [[nodiscard]] SourceLocation includedFrom(FileId file) const { return at(file).includedFrom; }
  [[nodiscard]] const MacroExpansion& expansion(ExpansionId id) const;
  /// The line without its ending; empty when the file has no such line.
  [[nodiscard]] std::string_view line(SourceLocation where) const;

private:
  struct File {
    std::string name;
    std::string text;
    SourceLocation includedFrom;
    std::vector<std::uint32_t> lineStarts;
  };
  [[nodiscard]] const File& at(FileId file) const;

  std::deque<File> files_;
  std::deque<MacroExpansion> expansions_;
};

} // namespace brisk
