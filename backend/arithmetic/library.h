/// What lowered arithmetic adds to a module and shares between its uses: constant tables,
/// declarations of runtime routines, and helper functions. Each is added once.
#pragma once

#include "backend/runtime/routines.h"
#include "ir/module.h"

#include <map>

namespace brisk {

class Library {
public:
  struct Item {
    Global* global = nullptr;
    double bytes = 0;
    double cycles = 0;              ///< Of one call.
    std::vector<const Item*> needs; ///< What it uses in turn.
  };

  explicit Library(Module& module) : module_(module) {}

  /// Tables of equal content are the same table, whatever their names.
  const Item& table(const std::string& name, const std::vector<std::uint8_t>& content);
  /// A table that routines name.
  const Item& runtimeTable(const std::string& name);
  /// Its parameters are two integers of the given sizes, or one if `secondBytes` is zero, and
  /// then the tables that it needs.
  const Item& routine(const RuntimeRoutine& routine, unsigned firstBytes, unsigned secondBytes);
  /// The helper of that name. A new one has no body and no figures yet.
  Item& helper(const std::string& name, Type functionType);

  /// Takes out of the module whatever ended up unused.
  void dropUnused();

private:
  Module& module_;
  std::map<std::vector<std::uint8_t>, Item> tables_;
  std::map<std::string, Item> functions_;
};

} // namespace brisk
