#include "frontend/lower/lower.h"

#include "frontend/lower/definition.h"

namespace brisk::c {

std::unique_ptr<Module> lower(const Unit& unit, Context& context, Diagnostics& diagnostics) {
  auto module = std::make_unique<Module>(context);
  Globals globals(*module);
  std::vector<Symbol*> needed = unit.definitions;
  std::erase_if(needed, [](const Symbol* symbol) {
    return symbol->definition && !symbol->isUsed && (!symbol->isExternal || symbol->isInlineOnly);
  });
  // All are made before any is used, because a segment keeps its contents in order of definition.
  for (const Symbol* symbol : needed)
    globals[*symbol];
  for (const Symbol* symbol : needed) {
    if (symbol->definition)
      lowerDefinition(*symbol, *symbol->definition, globals, diagnostics);
    else
      globals.fill(*globals[*symbol].as<Variable>(), symbol->initializer.value_or(Initializer{}));
  }
  return module;
}

} // namespace brisk::c
