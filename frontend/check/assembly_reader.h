/// Reads the text of an `asm` statement, once its specifiers have been filled in.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

/// Joins it to the last piece, if that is text too, so that no word is split between two.
void appendText(std::vector<AssemblyLine::Piece>& pieces, std::string_view text);

/// Splits the pieces into labels and instructions, and their operands into words. A function is
/// open.
Assembly readAssembly(Checker& c, std::span<const AssemblyLine::Piece> pieces,
                      SourceLocation where);

} // namespace brisk::c
