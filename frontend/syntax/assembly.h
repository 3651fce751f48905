/// Inline assembly, with its format specifiers and labels picked out of the text.
#pragma once

#include "ir/source.h"

#include <variant>

namespace brisk::c {

struct Symbol;

/// A C label, a `case` or a `default`, or any word in the operand of an instruction: that may yet
/// turn out to be a label of the function's assembly, or a C name with an underscore before it.
struct Label {
  std::string name;
  SourceLocation where; ///< Its definition, or until then its first use.
  bool isDefined = false;
  unsigned useCount = 0;
  const Symbol* global = nullptr; ///< What a word that is no label names, if C knows it.
};

/// `%o`
struct FrameOffset {
  const Symbol* local;
};

struct AssemblyLine {
  using Piece = std::variant<std::string, const Symbol*, FrameOffset, const Label*>;

  std::string mnemonic; ///< In lower case.
  std::vector<Piece> operand;
};

struct Assembly {
  /// Each is the definition of a label, or an instruction.
  std::vector<std::variant<const Label*, AssemblyLine>> parts;
};

} // namespace brisk::c
