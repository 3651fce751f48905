#include "frontend/check/checker.h"

namespace brisk::c {

Checker::Checker(Unit& unit, const LanguageOptions& options, Diagnostics& diagnostics)
    : unit(unit), types(unit.types), options(options), diagnostics(diagnostics), settings(options),
      invalid_(&unit.expressions.emplace_back()) {
  // Not a keyword, because cc65's stdbool.h declares it.
  const Name boolName{"_Bool", {}};
  scopes.current().symbols[boolName.text] =
      &addSymbol(SymbolKind::Typedef, boolName, types.arithmetic(Rank::Bool));
}

const Expr* Checker::make(Expr::Node node, CType type, const Mark& where) {
  Expr& created = unit.expressions.emplace_back(Expr{std::move(node), type, where});
  for (const Expr* operand : created.operands())
    created.depth = std::max(created.depth, operand->depth + 1);
  limitDepth(created.depth, deepestTree, "expressions", where);
  return &created;
}

Symbol& Checker::addSymbol(SymbolKind kind, Name name, CType type) {
  return unit.symbols.emplace_back(
      Symbol{.kind = kind, .name = name.text, .type = type, .where = name.where});
}

void Checker::limitDepth(unsigned depth, unsigned limit, std::string_view what,
                         SourceLocation where) {
  if (depth <= limit)
    return;
  error(where, "{} nest more than {} deep", what, limit);
  throw Abandoned{};
}

void Checker::reportRedefinition(Name name, SourceLocation earlier) {
  error(name.where, "redefinition of '{}'", name.text).note(earlier, "it was first defined here");
}

} // namespace brisk::c
