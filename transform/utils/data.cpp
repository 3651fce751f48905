#include "transform/utils/data.h"

namespace brisk {

Variable* addStorage(Module& module, const std::string& name, Type type, SourceLocation where) {
  Variable* variable = module.addVariable(name, type);
  variable->define();
  variable->location = where;
  return variable;
}

Variable* addConstantBytes(Module& module, const std::string& name,
                           std::vector<std::uint8_t> bytes) {
  TypeGraph& types = module.context().types;
  Variable* variable = module.addVariable(name, types.array(types.integer(8), bytes.size()));
  variable->define(std::move(bytes));
  variable->setReadOnly();
  return variable;
}

void makeStatic(Instruction& local, const std::string& name) {
  local.replaceWith(
      addStorage(local.function().module(), name, local.elementType(), local.location));
}

} // namespace brisk
