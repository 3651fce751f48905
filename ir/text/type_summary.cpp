#include "ir/text/type_summary.h"

#include "ir/text/type_printer.h"

#include <fmt/core.h>

namespace brisk {

namespace {

std::string describe(Type type) {
  const std::string_view state = type.isAbstract() ? "abstract" : "concrete";
  if (!type.isSized())
    return fmt::format("  ; {}", state);
  return fmt::format("  ; {}, {} byte{}", state, type.size(), type.size() == 1 ? "" : "s");
}

} // namespace

std::string printTypes(const Module& module) {
  TypePrinter types;
  std::string globals;
  for (const Global* global : module.globals())
    globals +=
        fmt::format("@{}: {}\n", quoteName(global->name()), types.spell(global->valueType()));
  return types.definitions(describe) + globals;
}

} // namespace brisk
