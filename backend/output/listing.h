/// The assembly text being written, and how symbols and source lines appear in it.
#pragma once

#include "backend/finish/overlay.h"

#include <set>

namespace brisk::codegen {

class Listing {
public:
  Listing(const Program& program, const ZeroPagePlan& zeroPage);

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
    text += '\n';
  }
  /// An instruction or a directive.
  template <class... Args>
  void statement(fmt::format_string<Args...> format, Args&&... args) {
    text += "        ";
    line(format, std::forward<Args>(args)...);
  }
  /// Each is a statement, or a label if it ends in a colon.
  void statements(std::initializer_list<std::string_view> each);
  void switchSegment(const std::string& name, bool isZeroPage = false);
  /// Notes a gap in the current segment, if it may have one and the gap might pay.
  void offerGap(std::size_t position, std::size_t subject, const Crossings& crossings);
  /// Shows the source line, unless it is the one shown last.
  void quote(SourceLocation where);
  void endQuotes();
  /// A comment that says where in the C a line comes from.
  [[nodiscard]] std::string markFor(SourceLocation where) const;
  /// Writes the user's lines, each with its mark.
  void inlineAssembly(std::string_view lines, SourceLocation where);

  [[nodiscard]] const Symbols& symbols() const { return program_.symbols; }
  [[nodiscard]] const std::string& nameOf(SymbolId symbol) const { return names_.at(symbol); }
  [[nodiscard]] std::string spell(SymbolOffset location) const;
  [[nodiscard]] static std::string spell(ZeroPageByte byte);
  /// The operand for the byte that is Y bytes into the C stack.
  [[nodiscard]] std::string onCStack() const { return "(" + program_.target.stackPointer + "),y"; }
  [[nodiscard]] bool isInZeroPage(SymbolOffset location) const;

  std::string text;
  std::vector<PageGap> gaps;

private:
  const Program& program_;
  const ZeroPagePlan& zeroPage_;
  std::map<SymbolId, std::string> names_;
  std::string segment_;
  SourceLocation lastQuoted_;
  std::set<FileId> declaredFiles_;
};

/// The labels of the memory that frames share.
inline constexpr std::string_view zeroPageLabel = "frames_zp";
/// By region. The stacked one has none.
inline constexpr auto overlayLabels =
    std::to_array<std::string_view>({"frames", "frames_reentrant", "frames_bare"});

/// The expression for the address `offset` bytes on from a label.
std::string withOffset(const std::string& label, int offset);

} // namespace brisk::codegen
