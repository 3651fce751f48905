#include "backend/arithmetic/library.h"

#include "backend/runtime/squares.h"

namespace brisk {

const Library::Item& Library::table(const std::string& name,
                                    const std::vector<std::uint8_t>& content) {
  Item& item = tables_[content];
  if (item.global != nullptr)
    return item;
  TypeGraph& types = module_.context().types;
  Variable* variable = module_.addVariable(name, types.array(types.integer(8), content.size()));
  variable->define(content);
  variable->setReadOnly();
  return item = {variable, static_cast<double>(content.size())};
}

const Library::Item& Library::runtimeTable(const std::string& name) {
  return table(name, brisk::runtimeTable(name));
}

const Library::Item& Library::routine(const RuntimeRoutine& routine, unsigned firstBytes,
                                      unsigned secondBytes) {
  Item& item = functions_[routine.name];
  if (item.global != nullptr)
    return item;
  TypeGraph& types = module_.context().types;
  std::vector<Type> parameters{types.integer(8 * firstBytes)};
  if (secondBytes != 0)
    parameters.push_back(types.integer(8 * secondBytes));
  for (const std::string& name : routine.unit->tables) {
    item.needs.push_back(&runtimeTable(name));
    parameters.push_back(module_.context().bytePointer());
  }
  const Type result = types.integer(8 * routine.results.size());
  Function* declaration = module_.addFunction(routine.name, types.function(result, parameters));
  declaration->set(Trait::Runtime);
  item.global = declaration;
  item.bytes = routine.unit->size;
  item.cycles = routine.cycles;
  return item;
}

Library::Item& Library::helper(const std::string& name, Type functionType) {
  Item& item = functions_[name];
  if (item.global == nullptr)
    item.global = module_.addFunction(name, functionType);
  return item;
}

void Library::dropUnused() {
  const auto dropFrom = [&](auto& items) {
    return std::erase_if(items, [&](const auto& entry) {
      Global* global = entry.second.global;
      if (global->isReferenced())
        return false;
      module_.erase({global});
      return true;
    });
  };
  // Dropping a helper may leave its routines unused.
  while (dropFrom(functions_) != 0) {
  }
  dropFrom(tables_);
}

} // namespace brisk
