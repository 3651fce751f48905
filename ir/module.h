/// A translation unit, or the whole program once its units are linked.
#pragma once

#include "ir/context.h"
#include "ir/function.h"

#include <string_view>

namespace brisk {

class Module {
public:
  explicit Module(Context& context) : context_(&context) {}
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  [[nodiscard]] Context& context() const { return *context_; }

  /// These add an internal declaration. A name that is taken gets a suffix such as `.1`.
  Function* addFunction(const std::string& name, Type functionType);
  Variable* addVariable(const std::string& name, Type valueType,
                        AddressSpace space = AddressSpace::General);
  [[nodiscard]] Global* find(std::string_view name) const;
  /// Use this rather than `setName`, so that names stay unique.
  void rename(Global& global, const std::string& name);
  /// Moves a global here from another module of the same context.
  void adopt(Global& global);
  /// Destroys globals that only each other refer to.
  void erase(const std::vector<Global*>& dead);

  /// Snapshots in order of creation, declarations included.
  [[nodiscard]] std::vector<Global*> globals() const;
  [[nodiscard]] std::vector<Function*> functions() const;
  [[nodiscard]] std::vector<Variable*> variables() const;
  [[nodiscard]] std::vector<Function*> definedFunctions() const;

private:
  Global* insert(std::unique_ptr<Global> global, const std::string& name);
  std::unique_ptr<Global> release(const Global& global);
  void enterName(Global& global, const std::string& name);
  template <class T>
  std::vector<T*> every() const;

  Context* context_;
  std::vector<std::unique_ptr<Global>> globals_; ///< By id. Erased ones leave a null.
  std::map<std::string, Global*, std::less<>> byName_;
  std::map<std::string, unsigned> lastSuffix_;
};

} // namespace brisk
