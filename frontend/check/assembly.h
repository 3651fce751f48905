/// cc65's `asm ("format", arguments...)`.
#pragma once

#include "frontend/check/checker.h"

namespace brisk::c {

struct OpenAssembly {
  std::string format; ///< What is left of it, from the specifier that takes the next argument.
  std::vector<AssemblyLine::Piece> pieces;
  SourceLocation where;
  bool isBroken = false;
};

OpenAssembly beginAssembly(Checker& c, const StringLiteral& format, SourceLocation where);
OpenAssembly addArgument(Checker& c, OpenAssembly assembly, const Expr* argument);
/// The bare word that `%g` or `%s` takes.
OpenAssembly addArgument(Checker& c, OpenAssembly assembly, Name word);
const Expr* endAssembly(Checker& c, const OpenAssembly& assembly);

/// Finds the globals that the file's assembly names as `_name`.
void resolveAssemblyNames(Checker& c);

} // namespace brisk::c
